"""Turns a .proto file into plain C++ structs that encode and decode through protozero.

The layer cannot link libprotobuf, yet has to agree with protoc's classes on every field, so both are made
from one schema. Only flat proto3 is understood: top-level messages and enums, one field to a line.
"""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

# Protobuf type: C++ type, wire type.
SCALARS = {
    "bool": ("bool", "varint"),
    "uint32": ("uint32_t", "varint"),
    "uint64": ("uint64_t", "varint"),
    "int64": ("int64_t", "varint"),
    "double": ("double", "fixed64"),
    "string": ("std::string", "length_delimited"),
    "bytes": ("std::string", "length_delimited"),
}


@dataclass
class Field:
    label: str
    type: str
    name: str
    number: int


@dataclass
class Schema:
    enums: dict[str, list[tuple[str, str]]]
    messages: dict[str, list[Field]]


def parse(text: str) -> Schema:
    schema = Schema({}, {})
    current = ""
    for raw_line in text.splitlines():
        line = raw_line.split("//")[0].strip()
        if not line or line == "}" or re.match(r"(syntax|package|option) ", line):
            continue
        if match := re.fullmatch(r"message (\w+) \{\}?", line):
            current = match[1]
            schema.messages[current] = []
        elif match := re.fullmatch(r"enum (\w+) \{", line):
            current = match[1]
            schema.enums[current] = []
        elif current in schema.enums and (match := re.fullmatch(r"(\w+) = (\d+);", line)):
            schema.enums[current].append((match[1], match[2]))
        elif match := re.fullmatch(r"(?:(optional|repeated) )?(\w+) (\w+) = (\d+);", line):
            field = Field(match[1] or "", match[2], match[3], int(match[4]))
            if field.label == "repeated" and field.type != "string" and field.type not in schema.messages:
                raise SystemExit(f"packed fields are not supported: {raw_line}")
            schema.messages[current].append(field)
        else:
            raise SystemExit(f"not understood: {raw_line}")
    return schema


def is_optional(schema: Schema, field: Field) -> bool:
    return field.label == "optional" or (not field.label and field.type in schema.messages)


def declare(schema: Schema, field: Field) -> str:
    element = SCALARS[field.type][0] if field.type in SCALARS else field.type
    if field.label == "repeated":
        return f"std::vector<{element}> {field.name};"
    if is_optional(schema, field):
        return f"std::optional<{element}> {field.name};"
    return f"{element} {field.name}{{}};"


def write_field(schema: Schema, field: Field) -> str:
    def add(value: str) -> str:
        if field.type in schema.messages:
            return f"writer.add_message({field.number}, encode({value}));"
        if field.type == "string":  # protoc's parser rejects a whole message over one bad byte.
            return f"writer.add_string({field.number}, to_valid_utf8({value}));"
        return f"writer.add_{field.type if field.type in SCALARS else 'enum'}({field.number}, {value});"

    member = f"message.{field.name}"
    if field.label == "repeated":
        return f"for (const auto& item : {member}) {add('item')}"
    if is_optional(schema, field):
        return f"if ({member}) {add('*' + member)}"
    return f"if ({member} != decltype({member}){{}}) {add(member)}"


def read_field(schema: Schema, field: Field) -> str:
    member = f"message.{field.name}"
    if field.label == "repeated":
        member += ".emplace_back()"
    elif is_optional(schema, field):
        member += ".emplace()"
    if field.type in schema.messages:
        wire, action = "length_delimited", f"read(reader.get_message(), {member})"
    elif field.type in schema.enums:
        wire, action = "varint", f"{member} = static_cast<{field.type}>(reader.get_enum())"
    elif field.type == "bool":  # protozero's get_bool reads before it checks the length.
        wire, action = "varint", f"{member} = reader.get_uint64() != 0"
    else:
        wire, action = SCALARS[field.type][1], f"{member} = reader.get_{field.type}()"
    return f"case protozero::tag_and_type({field.number}, protozero::pbf_wire_type::{wire}): {action}; break;"


def header(schema: Schema, namespace: str) -> list[str]:
    lines = ["#pragma once"]
    lines += [f"#include <{name}>" for name in ("cstdint", "optional", "string", "string_view", "vector")]
    lines.append(f"namespace {namespace} {{")
    for name, values in schema.enums.items():
        lines.append(f"enum {name} : int32_t {{ {', '.join(f'{key} = {value}' for key, value in values)} }};")
    for name, fields in schema.messages.items():
        lines += [f"struct {name} {{", *(f"  {declare(schema, field)}" for field in fields), "};"]
        lines.append(f"std::string encode(const {name}& message);")
        lines.append(f"[[nodiscard]] bool decode(std::string_view bytes, {name}& message);")
    return [*lines, "}"]


def source(schema: Schema, namespace: str, header_name: str) -> list[str]:
    lines = [f'#include "{header_name}"', '#include "base/text.h"']
    lines += ["#include <protozero/pbf_reader.hpp>", "#include <protozero/pbf_writer.hpp>"]
    lines.append(f"namespace {namespace} {{")
    for name, fields in schema.messages.items():
        lines += [
            f"std::string encode([[maybe_unused]] const {name}& message) {{",
            "  std::string bytes;",
            "  protozero::pbf_writer writer(bytes);",
            *(f"  {write_field(schema, field)}" for field in fields),
            "  return bytes;",
            "}",
            f"static void read(protozero::pbf_reader reader, [[maybe_unused]] {name}& message) {{",
            "  while (reader.next()) switch (reader.tag_and_type()) {",
            *(f"    {read_field(schema, field)}" for field in fields),
            "    default: reader.skip();",
            "  }",
            "}",
            f"bool decode(std::string_view bytes, {name}& message) {{",
            "  try { read(protozero::pbf_reader(bytes.data(), bytes.size()), message); return true; }",
            "  catch (const protozero::exception&) { return false; }",
            "}",
        ]
    return [*lines, "}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proto", type=Path)
    parser.add_argument("namespace")
    parser.add_argument("stem", help="output path without .h or .cpp")
    arguments = parser.parse_args()
    schema = parse(arguments.proto.read_text(encoding="utf-8"))
    header_path = Path(arguments.stem + ".h")
    header_path.parent.mkdir(parents=True, exist_ok=True)
    header_path.write_text("\n".join(header(schema, arguments.namespace)) + "\n")
    Path(arguments.stem + ".cpp").write_text(
        "\n".join(source(schema, arguments.namespace, header_path.name)) + "\n"
    )


if __name__ == "__main__":
    main()
