"""Untrusted searches for evidence. A bug here can cost a verdict, never make a wrong one."""
