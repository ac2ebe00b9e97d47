"""What the rules that rename or remove a name share. It defines no rule."""
