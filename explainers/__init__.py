"""Explainers compute studies."""
