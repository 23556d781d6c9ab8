"""Panel widgets and their pyqtgraph items. The same items paint the screen and exports."""
