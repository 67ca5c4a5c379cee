"""Hands on each sentence of a language model's answer while the rest is still being written."""

import asyncio
import re
from collections.abc import AsyncIterator

import seqlabel

ANSWER = "Dr. Hill sees patients from 9 a.m. to noon. You can book a visit by phone. Anything else?"


async def tokens() -> AsyncIterator[str]:
    """Stands in for the model."""
    for token in re.findall(r"\s*\S{1,4}", ANSWER):
        await asyncio.sleep(0)
        yield token


async def main() -> None:
    stream = seqlabel.load("sentences").open_stream()
    async for token in tokens():
        for sentence in stream.push(token):
            print("say:", sentence.text)
    for sentence in stream.close():
        print("say:", sentence.text)


asyncio.run(main())
