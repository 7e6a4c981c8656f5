"""A result goes in; a chart, a map description or a drawing comes out."""
