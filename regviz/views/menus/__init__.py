"""The main window's actions: one module per menu, and the toolbar.

To add an action, call `ActionRegistry.add_action` in the module of its menu. Its menu item,
translation and row in the shortcuts dialog follow from that call.
"""
