"""The modules that come with CMake, apart from those that find a package."""

STANDARD_MODULES = frozenset(
    """
    AddFileDependencies AndroidTestUtilities BundleUtilities CMakeAddFortranSubdirectory
    CMakeBackwardCompatibilityCXX CMakeDependentOption CMakeDetermineVSServicePack
    CMakeExpandImportedTargets CMakeFindDependencyMacro CMakeFindFrameworks CMakeFindPackageMode
    CMakeForceCompiler CMakeGraphVizOptions CMakePackageConfigHelpers CMakeParseArguments
    CMakePrintHelpers CMakePrintSystemInformation CMakePushCheckState CMakeVerifyManifest CPack
    CPackArchive CPackBundle CPackComponent CPackCygwin CPackDMG CPackDeb CPackFreeBSD CPackIFW
    CPackIFWConfigureFile CPackNSIS CPackNuGet CPackProductBuild CPackRPM CPackWIX CSharpUtilities
    CTest CTestCoverageCollectGCOV CTestScriptMode CTestUseLaunchers CheckCCompilerFlag
    CheckCSourceCompiles CheckCSourceRuns CheckCXXCompilerFlag CheckCXXSourceCompiles
    CheckCXXSourceRuns CheckCXXSymbolExists CheckCompilerFlag CheckFortranCompilerFlag
    CheckFortranFunctionExists CheckFortranSourceCompiles CheckFortranSourceRuns CheckFunctionExists
    CheckIPOSupported CheckIncludeFile CheckIncludeFileCXX CheckIncludeFiles CheckLanguage
    CheckLibraryExists CheckLinkerFlag CheckOBJCCompilerFlag CheckOBJCSourceCompiles
    CheckOBJCSourceRuns CheckOBJCXXCompilerFlag CheckOBJCXXSourceCompiles CheckOBJCXXSourceRuns
    CheckPIESupported CheckPrototypeDefinition CheckSourceCompiles CheckSourceRuns
    CheckStructHasMember CheckSymbolExists CheckTypeSize CheckVariableExists Dart DeployQt4
    Documentation ExternalData ExternalProject FeatureSummary FetchContent
    FindPackageHandleStandardArgs FindPackageMessage FortranCInterface GNUInstallDirs
    GenerateExportHeader GetPrerequisites GoogleTest InstallRequiredSystemLibraries
    MacroAddFileDependencies ProcessorCount SelectLibraryConfigurations SquishTestScript
    TestBigEndian TestCXXAcceptsFlag TestForANSIForScope TestForANSIStreamHeaders TestForSSTREAM
    TestForSTDNamespace UseEcos UseJava UseJavaClassFilelist UseJavaSymlinks UsePkgConfig UseSWIG
    Use_wxWindows UsewxWidgets WriteBasicConfigVersionFile WriteCompilerDetectionHeader
    """.split()
)
