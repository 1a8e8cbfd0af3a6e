"""Drives `image mcp` with the official Python client, in a folder that holds photo.jpg."""

import asyncio
import base64
import json
import os

from mcp import Client, StdioServerParameters


def server(*words):
    return StdioServerParameters(command="image", args=list(words), env=dict(os.environ))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    answer = json.loads(result.content[0].text)
    assert result.structured_content is None
    assert bool(result.is_error) != answer["ok"], answer
    return answer, [base64.b64decode(block.data) for block in result.content if block.type == "image"]


async def works(mode):
    async with Client(server("mcp"), mode=mode) as client:
        tools = (await client.list_tools()).tools
        assert len(tools) <= 6
        assert len(json.dumps([tool.model_dump(exclude_none=True) for tool in tools])) < 12_000

        opened, [before] = await call(client, "open", path="photo.jpg", session=mode)
        edited, [after] = await call(client, "edit", operations="--resize 100 --border 2 --color #f00")
        assert (opened["stats"]["width"], edited["stats"]["width"]) == (640, 104)
        assert before != after and after.startswith(b"\xff\xd8")
        assert len((await call(client, "run", command="view --compare"))[1]) == 1
        assert (await call(client, "save", path=f"{mode}.png"))[0]["bytes"] == os.path.getsize(f"{mode}.png")
        assert (await call(client, "run", command=edited["next"][0]))[0]["step"] == 0

        refusals = [
            ("save", {"path": "photo.jpg"}, "CONFIRMATION_REQUIRED"),
            ("edit", {"operations": "--brightness 500"}, "INVALID_VALUE"),
            ("edit", {"operations": 5}, "USAGE"),
            ("run", {"command": "open -"}, "USAGE"),
            ("run", {"command": "save -o - --format png"}, "USAGE"),
            ("run", {"command": "mcp"}, "USAGE"),
        ]
        for tool, arguments, code in refusals:
            assert (await call(client, tool, **arguments))[0]["error"]["code"] == code, arguments

        guides = (await client.list_resources()).resources
        assert len(guides) >= 20
        assert (await client.read_resource(guides[0].uri)).contents[0].text.startswith("# ")
    print(mode, "works")


async def root_holds():
    async with Client(server("--root", "photos", "mcp")) as client:
        assert (await call(client, "open", path="a.jpg"))[0]["ok"]
        assert (await call(client, "open", path="../photo.jpg"))[0]["error"]["code"] == "OUTSIDE_ROOT"
        assert not (await call(client, "run", command="--root . open photo.jpg"))[0]["ok"]
    print("root holds")


async def main():
    await works("auto")
    await works("legacy")
    await root_holds()


asyncio.run(main())
