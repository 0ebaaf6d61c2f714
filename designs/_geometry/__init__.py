"""Planes and spaces over finite fields and quasifields."""
