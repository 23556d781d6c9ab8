; The per-user setup program. build.sh defines VERSION, APP_DIRECTORY, UNINSTALL_COMMANDS, ICON and OUTPUT.
Target amd64-unicode
!ifdef QUICK
    SetCompressor zlib
!else
    SetCompressor /SOLID lzma
    SetCompressorDictSize 64
!endif
RequestExecutionLevel user
ManifestDPIAware true
ManifestSupportedOS Win10

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WinVer.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\regviz"
!define CLASSES_KEY "Software\Classes"
!define FILE_TYPE "regviz.lecture"

Name regviz
OutFile "${OUTPUT}"
BrandingText "regviz ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\regviz"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName regviz
VIAddVersionKey /LANG=0 FileDescription "regviz setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_WINDOWTITLE regviz
!define MUI_LANGDLL_INFO "Ngôn ngữ / Language"
!define MUI_LANGDLL_REGISTRY_ROOT HKCU
!define MUI_LANGDLL_REGISTRY_KEY "${UNINSTALL_KEY}"
!define MUI_LANGDLL_REGISTRY_VALUENAME SetupLanguage
!define MUI_FINISHPAGE_RUN "$INSTDIR\regviz.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Vietnamese
!insertmacro MUI_RESERVEFILE_LANGDLL

; The Vietnamese is model-written.
LangString AppRunningError ${LANG_ENGLISH} "regviz is running. Save your work, close it, and try again."
LangString AppRunningError ${LANG_VIETNAMESE} "regviz đang chạy. Hãy lưu bài, đóng chương trình rồi thử lại."
LangString WindowsVersionError ${LANG_ENGLISH} "regviz needs Windows 10 or newer."
LangString WindowsVersionError ${LANG_VIETNAMESE} "regviz cần Windows 10 trở lên."
LangString WriteAccessError ${LANG_ENGLISH} "You cannot write to $INSTDIR. Run the setup again and choose another folder."
LangString WriteAccessError ${LANG_VIETNAMESE} "Bạn không có quyền ghi vào $INSTDIR. Hãy chạy lại bộ cài và chọn thư mục khác."
LangString FileTypeName ${LANG_ENGLISH} "regviz lecture"
LangString FileTypeName ${LANG_VIETNAMESE} "Bài giảng regviz"

; Windows does not let a loaded library be opened for writing.
!macro WaitUntilClosed DIRECTORY
    ${DoWhile} ${FileExists} "${DIRECTORY}\runtime\vcruntime140.dll"
        ClearErrors
        FileOpen $1 "${DIRECTORY}\runtime\vcruntime140.dll" a
        ${IfNot} ${Errors}
            FileClose $1
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION $(AppRunningError) /SD IDCANCEL IDCANCEL`
            Abort
        ${EndIf}
    ${Loop}
!macroend

!macro BroadcastSettingChange
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
    ${RefreshShellIcons}
!macroend

Function .onInit
    !insertmacro MUI_LANGDLL_DISPLAY
FunctionEnd

Function un.onInit
    !insertmacro MUI_UNGETLANGUAGE
FunctionEnd

Section
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP $(WindowsVersionError) /SD IDOK
        Abort
    ${EndIf}
    ; Check that $INSTDIR is writable before uninstalling the previous version.
    ClearErrors
    CreateDirectory $INSTDIR
    GetTempFileName $0 $INSTDIR
    ${If} ${Errors}
        MessageBox MB_ICONSTOP $(WriteAccessError) /SD IDOK
        Abort
    ${EndIf}
    Delete $0

    ; Only the previous version's uninstaller has the list of its files.
    ReadRegStr $0 HKCU "${UNINSTALL_KEY}" InstallLocation
    ${If} $0 != ""
    ${AndIf} ${FileExists} "$0\uninstall.exe"
        !insertmacro WaitUntilClosed $0
        ExecWait '"$0\uninstall.exe" /S _?=$0'
        Delete "$0\uninstall.exe"
        RMDir $0
    ${EndIf}

    SetOutPath $INSTDIR
    File /r "${APP_DIRECTORY}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    ExecWait '"$INSTDIR\regviz.exe" --add-to-path'
    CreateShortcut "$SMPROGRAMS\regviz.lnk" "$INSTDIR\regviz.exe"

    WriteRegStr HKCU "${CLASSES_KEY}\.regviz" "" "${FILE_TYPE}"
    WriteRegStr HKCU "${CLASSES_KEY}\${FILE_TYPE}" "" $(FileTypeName)
    WriteRegStr HKCU "${CLASSES_KEY}\${FILE_TYPE}\DefaultIcon" "" '"$INSTDIR\regviz.exe",0'
    WriteRegStr HKCU "${CLASSES_KEY}\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\regviz.exe" "%1"'

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName regviz
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\regviz.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
    !insertmacro BroadcastSettingChange
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed $INSTDIR
    ExecWait '"$INSTDIR\regviz.exe" --remove-from-path'
    !include "${UNINSTALL_COMMANDS}"
    Delete "$SMPROGRAMS\regviz.lnk"
    ReadRegStr $0 HKCU "${CLASSES_KEY}\.regviz" ""
    ${If} $0 == "${FILE_TYPE}"
        DeleteRegKey HKCU "${CLASSES_KEY}\.regviz"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES_KEY}\${FILE_TYPE}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    !insertmacro BroadcastSettingChange
SectionEnd
