- id: mlir-fmt
  name: Format MLIR
  entry: scripts/hook fmt --force-exclude
  language: script
  files: (?i)\.mlir$
  require_serial: true

- id: mlir-fmt-changed
  name: Format the changed lines of MLIR and TableGen
  entry: scripts/hook fmt --force-exclude
  args: [--changed=HEAD]
  language: script
  files: (?i)\.(mlir|td)$
  require_serial: true

- id: mlir-check
  name: Check MLIR and TableGen
  entry: scripts/hook check --force-exclude
  language: script
  files: (?i)\.(mlir|td)$
  require_serial: true
