"""Analyses a project, runs the rules over its files, and applies what they ask for."""
