format_version: "2.0"
input_files:
  - "../../manufacturing/recipe_pointer/clean.st"
  - "../../manufacturing/recipe_pointer/props.yaml"
properties:
  - property_file: "../all-hold.prp"
    expected_verdict: true
