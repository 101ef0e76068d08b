format_version: "0.1"
id: boiler_light_off
name: "Purge, pilot and main flame in series"
domain: hvac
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
      seeded_defect: "A fourth timer stops the blower after 45 minutes of high fire."
      witness: "Hold all three inputs for 65 minutes and 40 seconds."
features: [ton, timers_in_series]
