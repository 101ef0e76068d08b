format_version: "0.1"
id: parcel_queue
name: "Ring buffer between a fast and a slow task"
domain: packaging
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
    violated_properties: [P1, P3]
    verdict_basis:
      method: fault-injection
      base_variant: clean.st
      seeded_defect: "Destination 99 is queued even when the queue is full."
      witness: "Queue eight parcels with the chute busy, then one for destination 99. P3 fails once the count wraps."
features: [two_tasks, array]
