"""The stated limits on input."""

MAX_UNBROKEN_CHARACTERS = 2**20  # without white space, which bounds a token's length
MAX_RECORD_CHARACTERS = 2**26  # a CSV record or JSON line; documents of plain text have no limit
MAX_VOCABULARY = 2**24  # kernels compare word ids as float32
MAX_DOCUMENTS = 2**28  # 4,096 blocks of 65,536 rows
MAX_DIMENSIONS = 10_000
MAX_TOPICS = 50_000  # a token's topic takes 16 bits
