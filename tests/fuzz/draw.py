"""Turns a fuzzer's bytes into choices. Once they run out, every choice is the first."""


class Draw:
    def __init__(self, data):
        self._data, self._at = data, 0

    def bytes(self, count):
        self._at += count
        return self._data[self._at - count : self._at]

    def rest(self):
        return self.bytes(len(self._data))

    def below(self, limit):
        return int.from_bytes(self.bytes(((limit - 1).bit_length() + 7) // 8), "little") % limit

    def of(self, choices):
        return choices[self.below(len(choices))]

    def seldom(self):
        return self.below(64) == 63

    def text(self, pieces):
        """Some pieces come in runs that cross the kernel's blocks."""
        runs = (self.of(pieces) * self.of([1] * 29 + [7, 130, 257]) for _ in range(self.below(32)))
        return "".join(runs)
