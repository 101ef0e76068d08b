(* Strings that grow to their capacity, and are cut and joined inside and outside their length. *)
PROGRAM Splices
  VAR_INPUT size, position : SINT; END_VAR
  VAR line, part, joined, replaced, inserted, rest : STRING; END_VAR
  line := CONCAT(line, INT_TO_STRING(SINT_TO_INT(position)));
  part := MID(line, size, position);
  joined := CONCAT(part, line);
  replaced := REPLACE(line, part, size, position);
  inserted := INSERT(line, joined, position);
  rest := RIGHT(DELETE(line, size, position), size);
END_PROGRAM
