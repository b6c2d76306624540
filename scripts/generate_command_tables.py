"""Generates what a Frame launch needs to describe commands and pipelines, from vk.xml.

Tables give the layout of each command's arguments and of the structs that they lead to, and one formatter,
layer/pipelines/value_text.cpp, reads them all. The hooks only pass a table and the arguments on.
"""

import argparse
import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from generate_layer_hooks import Command, Parameter, read_commands, write_if_changed
from vulkan_type_tables import TypeTables

# The first match decides.
SCOPES = [
    ("kGraphics", r"vkCmdDraw"),
    ("kCompute", r"vkCmdDispatch(Base|Indirect|$)"),
    ("kRays", r"vkCmdTraceRays"),
]
COUNTED = [
    ("kMesh", r"vkCmdDrawMeshTasks"),
    ("kUncountable", r"vkCmd(DrawCluster|TraceRays|ExecuteGenerated|Cu\w*Launch|Dispatch(Graph|Tile|DataGraph))"),
    ("kDraw", r"vkCmdDraw"),
    ("kDispatch", r"vkCmdDispatch"),
]
ASIDES = r"vkCmd(PipelineBarrier|WaitEvents|SetEvent|ResetEvent|CopyQueryPoolResults)"
STATE = r"vkCmd(Set|Bind|Push|(Begin|End)ConditionalRendering)"
NOT_STATE = r"vkCmd(Set(Event|Checkpoint|Performance|DeviceMask)|BindPipeline|BindShaders)"
# For state whose command has neither a bind point nor stages. The rest is for graphics.
STATE_SCOPES = [
    ("kRayScope", r"vkCmd(SetRayTracing|BindInvocationMask)"),
    ("kComputeScope", r"vkCmdSetCompute"),
    ("kAllScopes", r"vkCmd(BindDescriptorBuffers|Bind\w+Heap|PushData|\w+ConditionalRendering)"),
]
# Commands that replace each other's state share a key.
STATE_KEYS = {
    "descriptorSets": "descriptorSet",
    "pushDescriptorSet": "descriptorSet",
    "pushDescriptorSetWithTemplate": "descriptorSet",
    "descriptorBufferOffsets": "descriptorSet",
    "descriptorBufferEmbeddedSamplers": "descriptorSet",
    "vertexBuffers": "vertexBuffer",
    "transformFeedbackBuffers": "transformFeedbackBuffer",
}
# Their hooks forget a name in every launch.
FORGOTTEN_ALREADY = r"vkDestroy(Device|RenderPass|Framebuffer|ImageView)$"
PIPELINE_STRUCT = r"Vk(\w+PipelineCreateInfo(KHR|NV)?|Pipeline\w+(State|Stage)CreateInfo)$"
NAMED_TYPES = [
    "VkDynamicState",
    "VkFormat",
    "VkPipelineCreateFlags",
    "VkPipelineLayout",
    "VkRenderPass",
    "VkRayTracingShaderGroupCreateInfoKHR",
    "VkPushConstantRange",
    "VkWriteDescriptorSet",
    *(
        f"VkPipeline{part}StateCreateInfo"
        for part in "VertexInput InputAssembly Tessellation Viewport Rasterization Multisample DepthStencil "
        "ColorBlend".split()
    ),
]


def first_match(table: list[tuple[str, str]], name: str, otherwise: str) -> str:
    return next((value for value, pattern in table if re.match(pattern, name)), otherwise)


def bare_state_name(command: Command) -> str:
    return re.sub(r"^vkCmd(Set|Bind|Begin|End)?|\d*([A-Z]{2,})?$", "", command.canonical)


class HookWriter:
    def __init__(self, tables: TypeTables) -> None:
        self.tables = tables
        self.hooks: list[str] = []
        self.names: list[str] = []
        self.dynamic_states = {name.replace("_", ""): value for value, name in tables.constants_of("VkDynamicState")}

    def add(self, command: Command, *body: str) -> None:
        declarations = ", ".join(parameter.declaration for parameter in command.parameters)
        lines = "\n  ".join(body)
        self.hooks.append(f"VKAPI_ATTR void VKAPI_CALL described_{command.name}({declarations}) {{\n  {lines}\n}}")
        self.names.append(command.name)

    @staticmethod
    def call(command: Command) -> str:
        return f"{command.name}({', '.join(parameter.name for parameter in command.parameters)})"

    def arguments(self, command: Command, left_out: list[Parameter]) -> tuple[str, str]:
        """Gives the table, and the declaration of the values."""
        listed = [parameter for parameter in command.parameters[1:] if parameter not in left_out]
        struct = f"{command.canonical}Arguments"
        table = self.tables.add_arguments(struct, command.parameters[1:], listed)
        values = ", ".join(parameter.name for parameter in command.parameters[1:])
        return table, f"const {struct} arguments{{{values}}};"

    def add_work(self, command: Command) -> None:
        # The zone itself holds these. Its last place is taken by the sequence number.
        in_zone = command.recorded_arguments[:5]
        table, values = self.arguments(command, in_zone)
        kind = f"WorkKind::{command.work_kind}" if command.work_kind else "std::nullopt"
        scope = first_match(SCOPES, command.name, "kNone")
        counted = first_match(COUNTED, command.name, "kNothing")
        integers = ", ".join(f"uint32_t({parameter.name})" for parameter in in_zone)
        self.add(
            command,
            "CommandDescriber* const describer = describer_of(commandBuffer);",
            f"if (!describer) return inner_table(commandBuffer).{self.call(command)};",
            f"static constexpr WorkCommand kCommand{{&{table}, {kind}, Scope::{scope}, Counted::{counted}}};",
            values,
            "const DeviceTable& next = describer->begin_command(kCommand, &arguments);",
            f"const CallTimer timer(Function::{command.name});",
            f"next.{self.call(command)};",
            "timer.stop();",
            f"describer->end_command(Function::{command.name}, {{{integers}}});",
        )

    def add_state(self, command: Command) -> None:
        table, values = self.arguments(command, [])
        bare = bare_state_name(command)
        key = bare[0].lower() + bare[1:]
        dynamic = self.dynamic_states.get(bare.upper(), -1) if command.name.startswith("vkCmdSet") else -1
        scopes = first_match(STATE_SCOPES, command.name, "kGraphicsScope")
        self.add(
            command,
            f'static constexpr StateCommand kCommand{{&{table}, "{STATE_KEYS.get(key, key)}", {dynamic}, {scopes}}};',
            values,
            "if (auto* describer = describer_of(commandBuffer)) describer->set_state(kCommand, &arguments);",
            f"inner_table(commandBuffer).{self.call(command)};",
        )

    def add_destruction(self, command: Command) -> None:
        device, destroyed = command.parameters[:2]
        if object_type := self.tables.object_type_of(destroyed.type):
            self.add(
                command,
                f"forget_name({device.name}, {object_type}, id_of({destroyed.name}));",
                f"inner_table({device.name}).{self.call(command)};",
            )

    def installer(self) -> list[str]:
        return [
            "void install(DeviceTable& table) {",
            *(f"  if (table.{name}) table.{name} = described_{name};" for name in self.names),
            "}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("registry", "core_header", "output"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    registry = ElementTree.parse(arguments.registry).getroot()
    header = arguments.core_header.read_text(encoding="utf-8")
    tables = TypeTables(registry, header)
    writer = HookWriter(tables)
    for command in read_commands(registry, header):
        if command.result != "void":
            continue
        if command.work_kind or re.match(ASIDES, command.name):
            writer.add_work(command)
        elif re.match(STATE, command.name) and not re.match(NOT_STATE, command.name):
            writer.add_state(command)
        elif re.match(r"vk(Destroy|FreeMemory)", command.name) and not re.match(FORGOTTEN_ALREADY, command.name):
            writer.add_destruction(command)

    named = [f"&{tables.add(name)}," for name in NAMED_TYPES]
    chained = [f"{{{type_name}, &{tables.add(name)}}}," for type_name, name in tables.extending(PIPELINE_STRUCT)]
    write_if_changed(
        arguments.output,
        [
            *tables.lines,
            "constexpr const ValueType* kNamedTypes[] = {",
            *named,
            "};",
            "constexpr std::pair<VkStructureType, const ValueType*> kPipelineStructs[] = {",
            *chained,
            "};",
            *writer.hooks,
            *writer.installer(),
        ],
    )


if __name__ == "__main__":
    main()
