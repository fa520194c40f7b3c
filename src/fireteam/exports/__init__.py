"""Teams as code or data for other programs, in any language of trees."""
