format_version: "0.1"
id: car_park
name: "Car park with counts of free and taken spaces"
domain: traffic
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
      seeded_defect: "A car that leaves just as the 300th enters frees a space and stays counted."
      witness: "Admit 299 cars, pulse both loops at once, and admit 51 more."
features: [r_trig, related_counters]
