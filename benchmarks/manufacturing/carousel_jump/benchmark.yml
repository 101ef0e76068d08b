format_version: "0.1"
id: carousel_jump
name: "Shortest way round a tool carousel, with JMP"
domain: manufacturing
language: ST
source:
  origin: authored
  license: "MIT OR Apache-2.0"
properties_file: props.yaml
variants:
  - file: clean.st
    expected_verdict: true
  - file: bomb.st
    expected_verdict: false
    violated_properties: [P1]
    verdict_basis:
      method: fault-injection
      base_variant: clean.st
      seeded_defect: "One tool number makes the search look for a pocket that does not exist."
      witness: "wanted = 212."
features: [jmp, loop, codesys]
