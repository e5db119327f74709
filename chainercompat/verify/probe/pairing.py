"""Matches the arrays of one side with those of the other, where a port has renamed links."""


def pair(ours, theirs):
    """Map our names to theirs. Both are lists of (name, shape), in the order they were made."""
    our_names, their_names = dict(ours), dict(theirs)
    pairs = {name: name for name in our_names if name in their_names}
    spare = [(name, shape) for name, shape in theirs if name not in our_names]
    for name, shape in ours:
        if name not in pairs:
            for other in spare:
                if other[1] == shape and other[0].split("/")[-1] == name.split("/")[-1]:
                    pairs[name] = other[0]
                    spare.remove(other)
                    break
    return pairs
