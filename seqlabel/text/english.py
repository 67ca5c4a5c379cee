"""Cuts an English sentence into the words of Universal Dependencies, as its EWT treebank has them.

Clitics and most hyphens are words of their own. Addresses, numbers, dates, abbreviations,
emoticons and runs of one mark stay whole. Every repetition is bounded or possessive, so the time is
linear in the text.
"""

import itertools

import regex

from seqlabel.text.patterns import ADDRESS, FLAGS

_ABBREVIATIONS = """
    mr mrs ms dr prof st jr sr rev gen gov lt col sgt capt sen rep reps pres hon mt messrs
    inc corp co ltd bros dept univ assn ave blvd rd ft lb lbs oz vs etc esp approx attn ext tel
    jan feb apr aug sep sept oct nov dec tue tues thu thur thurs fri fig figs eq vol pp al cf
"""
_PREFIXES = """
    e non pre anti mid re post co pro multi ex sub semi neo un intra inter micro socio vice counter
"""
# Words that are two, though they have no apostrophe.
_FUSED = """
    can|not gon|na wan|na got|ta out|ta do|nt does|nt did|nt wo|nt ca|nt is|nt are|nt was|nt ai|nt
    could|nt would|nt should|nt have|nt has|nt i|m i|ve you|re they|re that|s there|s what|s
"""
_CUTS = {each.replace("|", ""): each.index("|") for each in _FUSED.split()}

_SPACE = r"[\s\x1c-\x1f]"
_LETTER = r"[[\p{L}\p{N}\p{M}]--\p{Han}]"
_CLITIC = rf"(?i: n['’]t | ['’] (?: s|m|d|ll|ve|re ) ) (?!{_LETTER})"
_LAST = rf"[\p{{Pe}}\p{{Pf}}\"']{{0,4}} {_SPACE}*+ \Z"  # what may follow a sentence's full stop

_TOKEN = regex.compile(
    rf"""
    (?!{_SPACE}) (?:
        [A-Za-z][a-z]*+ (?=[ ])
      | {ADDRESS}
      | (?<={_LETTER}|\.) {_CLITIC} | (?<!\S) {_CLITIC}
      | (?: (?: \p{{L}}{{1,2}} \. ){{1,6}} \p{{L}} | (?i: {"|".join(_ABBREVIATIONS.split())} )
          | [A-HJ-Z] | No (?=\.[ ]?\d) ) \. (?! \. | \p{{L}} \b | {_LAST} )
      | \d{{3}} [-/] \d{{3}} - \d{{4}} (?!\d) | \d{{3}} - \d{{4}} (?!\d)
      | \d{{1,4}} (?: / \d{{1,4}} ){{1,2}} (?!\d)
      | (?: (?<!\S) \. (?=\d) )? \d++ (?: [.:] \d++ | , \d{{3}} (?!\d) )*+
        (?: ['’]s (?!{_LETTER}) | (?= (?i: [ap]m|k|mm|lbs?|ft|km|kg|mph ) (?!{_LETTER}) )
          | (?!{_LETTER}|_) )
      | (?: (?i: {"|".join(_PREFIXES.split())} ) - (?=\p{{L}}) | [@\#] (?<!\S.) (?=\p{{L}}) )?
        (?: (?!{_CLITIC}) {_LETTER} | _++ (?={_LETTER})
          | (?<={_LETTER}) (?: (?!{_CLITIC}) ['’@] | \. (?![A-Z][a-z]) ) (?={_LETTER})
          | (?<=[A-Z]) & (?=[A-Z]) )++
      | (?: [:;=] -? [()DPp] | <3 | \^_\^ ) (?!{_LETTER})
      | [.!?…]++ | ['’‘`]{{2}} | (?P<mark> [-=*_+~<>\#$] ) (?P=mark)++
      | \p{{Han}}++ | \p{{GCB=Regional_Indicator}}{{1,2}} | \X )
    (?: \p{{GCB=Extend}} | \p{{GCB=ZWJ}} | \p{{GCB=SpacingMark}} )*+
    """,
    FLAGS,
)


def tokens(sentence: str) -> list[str]:
    """Substrings that cover all but white space. A full stop at the end is a token of its own."""
    found = (match[0] for match in _TOKEN.finditer(sentence))
    return list(itertools.chain.from_iterable(map(_parts, found)))


def _parts(token: str) -> list[str]:
    cut = _CUTS.get(token.lower())
    return [token[:cut], token[cut:]] if cut else token.split()
