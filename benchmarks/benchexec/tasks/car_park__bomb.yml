format_version: "2.0"
input_files:
  - "../../traffic/car_park/bomb.st"
  - "../../traffic/car_park/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: false
