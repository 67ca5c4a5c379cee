import pytest

from seqlabel.text.pieces import UNKNOWN_PIECE, Pieces, printable


def test_the_rarest_character_has_a_piece():
    assert UNKNOWN_PIECE not in Pieces.learn({"the": 10**8, "龘": 1}, 16, "bpe").ids("龘")


@pytest.mark.parametrize("text", ["the <unk> cat </s>", "می\u200cخواهم 👩\u200d💻 🩷"])
def test_a_text_comes_back_from_its_pieces(text):
    pieces = Pieces.learn([printable(text)], 40, "bpe")
    assert pieces.text(pieces.ids(printable(text))) == text


def test_what_sentencepiece_reserves_is_white_space():
    assert printable("我▅你▁他\0\ud800\u200b \n") == "我 你 他"
