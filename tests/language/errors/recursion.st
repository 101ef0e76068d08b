FUNCTION Ping : INT
  Ping := Pong();
END_FUNCTION

FUNCTION Pong : INT
  Pong := Ping(); // E0509
END_FUNCTION
