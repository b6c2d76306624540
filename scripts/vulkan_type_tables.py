"""Writes Vulkan's types as the constant tables that layer/pipelines/value_type.h declares."""

import re
import xml.etree.ElementTree as ElementTree

from generate_layer_hooks import Parameter, for_vulkan, parameter_of, stable_structure_types

SCALARS = {
    "uint8_t": "kUnsigned",
    "uint16_t": "kUnsigned",
    "uint32_t": "kUnsigned",
    "uint64_t": "kUnsigned",
    "size_t": "kUnsigned",
    "VkDeviceSize": "kUnsigned",
    "int32_t": "kSigned",
    "int64_t": "kSigned",
    "float": "kFloat",
    "VkBool32": "kBool",
    "VkSampleMask": "kHex",
    "VkDeviceAddress": "kHex",
    "VkDeviceOrHostAddressKHR": "kHex",
    "VkDeviceOrHostAddressConstKHR": "kHex",
    "VkClearColorValue": "kClearValue",
    "VkClearValue": "kClearValue",
}
# What an unsigned member means when all its bits are set.
ALL_BITS = [
    (r"\w+QueueFamilyIndex", "IGNORED"),
    (r"levelCount|layerCount", "REMAINING"),
    (r"size|range|pSizes", "WHOLE_SIZE"),
    (r"\w+Shader", "UNUSED"),
]


def upper_snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[0-9])(?=[A-Z])", "_", name).upper()


class TypeTables:
    def __init__(self, registry: ElementTree.Element, header: str) -> None:
        self.header = header
        self.types: dict[str, ElementTree.Element] = {
            element.get("name") or element.findtext("name") or "": element
            for element in registry.findall("types/type")
            if for_vulkan(element)
        }
        self.structs = set(re.findall(r"typedef struct (\w+) \{", header))
        self.vendors = "|".join(tag.get("name", "") for tag in registry.findall("tags/tag"))
        self.lines: list[str] = []
        self.written: set[str] = set()

    def resolve(self, name: str) -> str:
        alias = self.types[name].get("alias") if name in self.types else None
        return self.resolve(alias) if alias else name

    def object_type_of(self, name: str) -> str | None:
        element = self.types.get(self.resolve(name))
        return element.get("objtypeenum") if element is not None else None

    def extending(self, pattern: str) -> list[tuple[str, str]]:
        """The structure type and the name of each struct that may be chained to a matching one."""
        known = stable_structure_types(self.header)
        found = []
        for name, element in self.types.items():
            first = element.find("member")
            extends = any(re.match(pattern, other) for other in element.get("structextends", "").split(","))
            if extends and name in self.structs and first is not None and first.get("values") in known:
                found.append((first.get("values", ""), name))
        return found

    def constants_of(self, name: str) -> list[tuple[int, str]]:
        """Each value once, under its first name, without the prefix, suffix and vendor that say nothing."""
        body = re.search(rf"typedef enum {name} \{{(.*?)\}}", self.header, flags=re.DOTALL)
        pattern = r"(VK_\w+) = (0x[0-9A-F]+|\d+)"
        pairs = re.findall(pattern, body[1]) if body else re.findall(f"static const {name} {pattern}", self.header)
        prefix = upper_snake(re.sub(rf"FlagBits|({self.vendors})$", "", name)) + "_"
        constants: dict[int, str] = {}
        for constant, value in pairs:
            if "MAX_ENUM" not in constant:
                bare = re.sub(rf"(_BIT)?(_({self.vendors}))?$", "", constant, count=1)
                constants.setdefault(int(value, 0), bare.removeprefix(prefix).removeprefix("VK_"))
        return list(constants.items())

    def write(self, table: str, name: str, kind: str, rest: str = "") -> str:
        self.lines.append(f'constexpr ValueType {table}{{"{name}", ValueKind::{kind}, sizeof({name}){rest}}};')
        return table

    def write_list(self, item: str, name: str, items: list[str]) -> str:
        if not items:
            return "{}"
        self.lines.append(f"constexpr {item} {name}[] = {{{', '.join(items)}}};")
        return name

    def write_constants(self, table: str, constants: list[tuple[int, str]]) -> str:
        return self.write_list("Constant", f"{table}Constants", [f'{{{v}U, "{text}"}}' for v, text in constants])

    def add(self, name: str, all_bits: str = "") -> str | None:
        """Gives the name of the type's table, or nothing if the type cannot be shown."""
        name = self.resolve(name)
        table = f"k_{name}{all_bits}"
        if table in self.written:
            return table
        element = self.types.get(name)
        category = element.get("category") if element is not None else None
        if all_bits:
            self.lines.append(f'constexpr Constant {table}Constants[] = {{{{{name}(-1), "{all_bits}"}}}};')
            self.write(table, name, "kUnsigned", f", {table}Constants")
        elif name in SCALARS:
            self.write(table, name, SCALARS[name])
        elif element is None:
            return None
        elif category == "handle":
            self.write(table, name, "kHandle", f", {{}}, {{}}, {self.object_type_of(name)}")
        elif category in ("enum", "bitmask"):
            bits = name if category == "enum" else element.get("requires") or element.get("bitvalues") or "-"
            constants = self.write_constants(table, self.constants_of(bits))
            self.write(table, name, "kEnum" if category == "enum" else "kFlags", f", {constants}")
        elif category == "struct" and name in self.structs:
            members = [parameter_of(member) for member in element.findall("member") if for_vulkan(member)]
            self.write_struct(table, name, members, [m for m in members if m.name not in ("sType", "pNext")])
        else:
            return None
        self.written.add(table)
        return table

    def add_arguments(self, struct: str, parameters: list[Parameter], listed: list[Parameter]) -> str:
        table = f"k_{struct}"
        if table not in self.written:
            # An array parameter is a pointer.
            members = [re.sub(r"(\w+)\[\d+\]", r"* \1", parameter.declaration) for parameter in parameters]
            self.lines.append(f"struct {struct} {{ {''.join(f'{member}; ' for member in members)}}};")
            self.write_struct(table, struct, parameters, listed)
            self.written.add(table)
        return table

    def write_struct(self, table: str, name: str, members: list[Parameter], listed: list[Parameter]) -> None:
        fields = [field for member in listed if (field := self.field(name, member, members))]
        self.write(table, name, "kStruct", f", {{}}, {self.write_list('Field', f'{table}Fields', fields)}")

    def field(self, struct: str, member: Parameter, siblings: list[Parameter]) -> str | None:
        stars, lengths = member.declaration.count("*"), re.findall(r"\[(\w+)\]", member.declaration)
        count = next((sibling for sibling in siblings if sibling.name == member.length), None)
        is_bit_field = ":" in member.declaration
        # Of a sample mask, the first word is shown.
        has_unknown_length = member.length and not count and member.type != "VkSampleMask"
        if stars > 1 or len(lengths) > 1 or is_bit_field or (stars and has_unknown_length):
            return None
        all_bits = next((text for pattern, text in ALL_BITS if re.fullmatch(pattern, member.name)), "")
        if member.type == "void" and count:
            table = self.add("uint8_t")
        else:
            table = self.add(member.type, all_bits if SCALARS.get(member.type) == "kUnsigned" else "")
        if not table:
            return None
        parts = [f'.name = "{member.name}"', f".type = &{table}", f".offset = offsetof({struct}, {member.name})"]
        if lengths:
            parts.append(f".length = {lengths[0]}")
        if stars and count:
            parts += [f".count_offset = offsetof({struct}, {count.name})", f".count_size = sizeof({count.type})"]
        if member.stride:
            parts.append(f".stride_offset = offsetof({struct}, {member.stride})")
        if stars or (lengths and struct.endswith("Arguments")):
            # vk.xml marks these two only because its own rules cannot express theirs.
            is_valid = not member.may_dangle or member.stride or member.type == "VkClearColorValue"
            parts.append(f".pointer = Pointer::{'kValid' if is_valid else 'kUnchecked'}")
        if any(sibling.length == member.name for sibling in siblings):
            parts.append(".is_count = true")
        return f"{{{', '.join(parts)}}}"
