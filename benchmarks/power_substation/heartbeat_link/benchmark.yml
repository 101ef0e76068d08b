format_version: "0.1"
id: heartbeat_link
name: "Heartbeat between two controllers"
domain: power_substation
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
      seeded_defect: "test_mode restarts the count one scan before it would trip."
      witness: "Keep healthy false, with test_mode in scan 50."
features: [two_tasks, connection, response]
