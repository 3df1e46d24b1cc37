"""What a dump is made of, known to those who write one and to those who read one."""
