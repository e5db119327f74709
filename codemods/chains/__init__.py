"""Link, Chain and ChainList: their members, and the order of those."""
