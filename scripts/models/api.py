"""A scripted model on loopback. It speaks Anthropic's Messages API and OpenAI's Responses API."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import ThreadingMixIn
from typing import Any

Json = dict[str, Any]

# Dense code. A file that fits one Read at this rate fits it with a real tokenizer's usual rates.
BYTES_PER_TOKEN = 2


@dataclass(frozen=True)
class Call:
    """One tool call of the model."""

    id: str
    tool: str
    input: Json


@dataclass
class Model:
    """What the model does, and what the CLI has sent it."""

    calls: list[Call]
    answer: Json
    # The calls of each subagent, by a word in its task.
    subagents: dict[str, list[Call]] = field(default_factory=dict)
    requests: list[Json] = field(default_factory=list)
    # What each call gave back, by its id.
    results: dict[str, str] = field(default_factory=dict)

    def saw(self, text: str) -> bool:
        """Whether any request held the text."""
        return any(text in json.dumps(request) for request in self.requests)

    def messages(self, request: Json) -> list[Json]:
        """Reply to Claude Code, with one call a turn."""
        blocks = [block for turn in request["messages"] for block in blocks_of(turn)]
        done = {b["tool_use_id"]: b for b in blocks if b["type"] == "tool_result"}
        self.results |= {name: text_of(block) for name, block in done.items()}
        task = text_of(request["messages"][0]).split()
        own = next((self.subagents[w] for w in task if w in self.subagents), None)
        answer = Call("answer", "StructuredOutput", self.answer)
        script = [*self.calls, answer] if own is None else own
        left = [call for call in script if call.id not in done and request.get("tools")]
        start: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "Done."}
        for call in left[:1]:
            start = {"type": "tool_use", "id": call.id, "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
        usage = {"input_tokens": 100, "output_tokens": 10}
        message = {
            "id": f"msg_{len(self.requests)}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [],
            "usage": usage,
        }
        stop = {"stop_reason": "tool_use" if left else "end_turn"}
        return [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": start},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]

    def responses(self, request: Json) -> list[Json]:
        """Reply to Codex, with one call a turn."""
        done = [item for item in request["input"] if "output" in item]
        self.results |= {item["call_id"]: json.dumps(item["output"]) for item in done}
        text = {"type": "output_text", "text": json.dumps(self.answer)}
        item: Json = {"type": "message", "role": "assistant", "content": [text]}
        for call in self.calls[len(done) :][:1]:
            item = {
                "type": "function_call",
                "call_id": call.id,
                "name": call.tool,
                "arguments": json.dumps(call.input),
            }
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        response = {"id": f"resp_{len(self.requests)}", "usage": usage}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]


def blocks_of(holder: Json) -> list[Json]:
    """Return the content of a message or a tool result as a list of blocks."""
    content = holder.get("content", [])
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def text_of(holder: Json) -> str:
    """Return the text of a message or a tool result."""
    return "\n".join(block.get("text", "") for block in blocks_of(holder))


class Server(ThreadingMixIn, HTTPServer):
    """Parallel calls and subagents need a thread each."""

    daemon_threads = True


@contextmanager
def serve(model: Model) -> Iterator[str]:
    """Serve the model, and yield its address."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            route = self.path.split("?")[0].rsplit("/", 1)[-1]
            speak = {"messages": model.messages, "responses": model.responses}
            if route == "count_tokens":
                count = {"input_tokens": len(body) // BYTES_PER_TOKEN}
                self.reply("application/json", json.dumps(count))
            elif route in speak:
                request = json.loads(body)
                model.requests.append(request)
                events = speak[route](request)
                lines = (f"event: {e['type']}\ndata: {json.dumps(e)}" for e in events)
                self.reply("text/event-stream", "\n\n".join(lines) + "\n\n")
            else:
                self.send_error(404)

        def reply(self, kind: str, text: str) -> None:
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, format: str, *args: object) -> None:
            """Stay quiet."""

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
