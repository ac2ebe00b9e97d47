find_package(PythonInterp 3 REQUIRED)
