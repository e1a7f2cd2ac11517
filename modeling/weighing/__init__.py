"""Weighing annotators by Dawid-Skene."""
