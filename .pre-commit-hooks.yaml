- id: cmake-codemod
  name: cmake-codemod
  description: Rewrite CMake listfiles.
  entry: cmake-codemod apply --force-exclude
  language: python
  files: '(^|/)CMakeLists\.txt$|\.cmake$'
  require_serial: true

- id: cmake-codemod-check
  name: cmake-codemod check
  description: Fail if a CMake listfile would be rewritten.
  entry: cmake-codemod check --force-exclude
  language: python
  files: '(^|/)CMakeLists\.txt$|\.cmake$'
  require_serial: true
