"""The small pieces between the others: a `title` card, a `credits` card and a `picture`.

`card` holds what the first two share.
"""
