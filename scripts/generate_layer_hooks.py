"""Generates the layer's dispatch table and device-level hooks from vk.xml.

A hook times its call and tells the command buffer what kind of work it is. Hooks with more meaning than
that call the functions declared in layer/hooks/handlers.h, which are found here by their names.
"""

import argparse
import re
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass
from pathlib import Path

# The first match decides. Anything else that vk.xml calls an action still ends a run of our timestamps.
WORK_KINDS = [
    ("kDraw", r"vkCmdDraw"),
    ("kOther", r"vkCmd(ClearAttachments|ExecuteGeneratedCommands|SubpassShading)"),
    ("kDispatch", r"vkCmd(Dispatch|CuLaunchKernel|CudaLaunchKernel)"),
    ("kRays", r"vkCmdTraceRays"),
    ("kBuild", r"vkCmd(Build|Copy\w*(AccelerationStructure|Micromap))"),
    ("kCopy", r"vkCmd(Copy(?!QueryPool)|Blit|Resolve|UpdateBuffer|FillBuffer|Clear|DecompressMemory)"),
]
WAITS = r"vk(WaitFor|WaitSemaphores|QueueWaitIdle|DeviceWaitIdle|AcquireNextImage|LatencySleep)"
# A program that polls learns of a lost device from these, and may exit without another wait or submit.
REPORTS_LOSS = r"vk(GetFenceStatus|GetSemaphoreCounterValue|GetEventStatus|QueueBindSparse|GetSwapchainStatus)"
TIMED_BY_DEFAULT = (
    r"vk(Create|Destroy|Allocate|Free|Map|Unmap|Flush|Invalidate|Update|Bind|Copy|Transition|Build|Merge|Signal"
    r"|Queue(Submit|Present|BindSparse)|Reset(Command|Descriptor)|(Begin|End)CommandBuffer"
    r"|Cmd(PipelineBarrier|WaitEvents|ExecuteCommands|(Begin|End)Render|NextSubpass))"
)
# Labels are actions in old registries, but they may lie between a suspended pass and its resumption.
NOT_ACTIONS = r"vkCmd(\w*DebugUtilsLabel|DebugMarker)"
SMALL_INTEGERS = {"uint32_t": False, "int32_t": True}
MOST_ARGUMENTS = 6
# Hooked whatever the headers; layer/hooks/newer_vulkan.h has their types.
SHADER_OBJECT_COMMANDS = [
    "VkResult vkCreateShadersEXT(VkDevice device, uint32_t createInfoCount, const VkShaderCreateInfoEXT* pCreateInfos, "
    "const VkAllocationCallbacks* pAllocator, VkShaderEXT* pShaders)",
    "void vkDestroyShaderEXT(VkDevice device, VkShaderEXT shader, const VkAllocationCallbacks* pAllocator)",
    "void vkCmdBindShadersEXT(VkCommandBuffer commandBuffer, uint32_t stageCount, "
    "const VkShaderStageFlagBits* pStages, const VkShaderEXT* pShaders)",
]


@dataclass
class Parameter:
    declaration: str
    type: str
    name: str
    # For a pointer, as vk.xml gives them.
    length: str = ""
    stride: str = ""
    may_dangle: bool = False


@dataclass
class Command:
    name: str
    # The name that this one is an alias of, or its own.
    canonical: str
    result: str
    parameters: list[Parameter]
    is_action: bool

    @property
    def work_kind(self) -> str | None:
        return next((kind for kind, pattern in WORK_KINDS if re.match(pattern, self.name)), None)

    @property
    def recorded_arguments(self) -> list[Parameter]:
        if not self.work_kind:
            return []
        plain = [p for p in self.parameters if p.type in SMALL_INTEGERS and not re.search(r"[*\[]", p.declaration)]
        return plain[:MOST_ARGUMENTS]


def for_vulkan(element: ElementTree.Element) -> bool:
    return "vulkan" in element.get("api", "vulkan").split(",")


def parameter_of(item: ElementTree.Element) -> Parameter:
    """For a command's parameter or a struct's member."""
    parts = [item.text or "", *(f"{part.text if part.tag != 'comment' else ''}{part.tail or ''}" for part in item)]
    return Parameter(
        "".join(parts),
        item.findtext("type") or "",
        item.findtext("name") or "",
        item.get("len", ""),
        item.get("stride", ""),
        item.get("noautovalidity") == "true",
    )


def command_from_prototype(prototype: str) -> Command:
    result, name, declarations = re.findall(r"(\w+) (\w+)\((.*)\)", prototype)[0]
    parameters = [Parameter(*found) for found in re.findall(r"((?:const )?(\w+)\*? (\w+))", declarations)]
    return Command(name, name, result, parameters, False)


def read_commands(registry: ElementTree.Element, header: str) -> list[Command]:
    elements = [element for element in registry.findall("commands/command") if for_vulkan(element)]
    defined = {element.findtext("proto/name", ""): element for element in elements}
    declared = set(re.findall(r"\*PFN_(vk\w+)\)", header))
    commands = []
    for element in elements:
        name = element.get("name") or element.findtext("proto/name") or ""
        canonical = element.get("alias") or name
        # Ending a pass unseen would make our next timestamp illegal, so these are hooked whatever the headers.
        if name not in declared or canonical not in defined or name.startswith("vkCmdEndRendering2"):
            continue
        definition = defined[canonical]
        parameters = [parameter_of(item) for item in definition.findall("param") if for_vulkan(item)]
        if parameters[0].type in ("VkDevice", "VkQueue", "VkCommandBuffer") and name != "vkGetDeviceProcAddr":
            is_action = bool(re.search("action|synchronization", definition.get("tasks", "")))
            is_action = is_action and not re.match(NOT_ACTIONS, name)
            commands.append(Command(name, canonical, definition.findtext("proto/type", ""), parameters, is_action))
    for name in ("vkCmdEndRendering2EXT", "vkCmdEndRendering2KHR"):
        buffer = Parameter("VkCommandBuffer commandBuffer", "VkCommandBuffer", "commandBuffer")
        info = Parameter("const void* pEndInfo", "void", "pEndInfo")
        commands.append(Command(name, "vkCmdEndRendering2", "void", [buffer, info], True))
    newer = map(command_from_prototype, SHADER_OBJECT_COMMANDS)
    commands += [command for command in newer if command.name not in declared]
    return sorted(commands, key=lambda command: command.name)


def stable_structure_types(header: str) -> set[str]:
    stable = re.sub(r"#ifdef VK_ENABLE_BETA_EXTENSIONS.*?#endif", "", header, flags=re.DOTALL)
    return set(re.findall(r"(VK_STRUCTURE_TYPE_\w+) = \d", stable))


def read_device_chain_structs(registry: ElementTree.Element, header: str) -> list[tuple[str, str]]:
    declared = set(re.findall(r"typedef struct (\w+) \{", header))
    types = stable_structure_types(header)
    structs = []
    for element in registry.findall("types/type[@category='struct']"):
        first = element.find("member")
        extends = element.get("structextends", "").split(",")
        if "VkDeviceCreateInfo" in extends and element.get("name") in declared and first is not None:
            structs.append((first.get("values", ""), element.get("name", "")))
    return [(type_name, name) for type_name, name in structs if type_name in types]


class Hook:
    def __init__(self, command: Command, handlers: set[str]) -> None:
        self.command = command
        self.before, self.after, self.around, self.awaited = (
            name if name in handlers else None
            for name in (f"{stage}_{command.canonical}" for stage in ("before", "after", "around", "awaited"))
        )
        self.is_wait = bool(re.match(WAITS, command.name))
        self.timed = bool(self.is_wait or command.work_kind or re.match(TIMED_BY_DEFAULT, command.name))
        self.has_handler = bool(self.before or self.after or self.around)
        self.reports_loss = bool(re.match(REPORTS_LOSS, command.name))
        self.always_needed = self.timed or self.has_handler or command.is_action or self.reports_loss
        self.first = command.parameters[0]
        self.names = ", ".join(parameter.name for parameter in command.parameters)
        self.declarations = ", ".join(parameter.declaration for parameter in command.parameters)

    def handler_call(self, handler: str, *leading: str) -> str:
        passed = self.command.parameters[0 if self.first.type == "VkQueue" else 1 :]
        return f"{handler}({', '.join([*leading, *(parameter.name for parameter in passed)])})"

    def timer(self, function: str) -> tuple[str, str]:
        if self.is_wait:
            awaited = "0"
            if self.awaited:
                call = self.handler_call(self.awaited, "state")
                awaited = f"result == VK_SUCCESS && !state.is_inherited() ? {call} : 0"
            return f"const WaitTimer timer({function});", f"timer.stop(state, result, {awaited});"
        return f"const CallTimer timer({function}{'' if self.timed else ', CallTimer::kOptional'});", "timer.stop();"

    def body(self) -> list[str]:
        command, function = self.command, f"Function::{self.command.name}"
        returns = command.result != "void"
        if self.first.type == "VkCommandBuffer":
            lines = [f"CommandBuffer* const state = find_command_buffer({self.first.name});"]
            lines.append(f"const DeviceTable& next = state ? state->next() : device_of({self.first.name}).next;")
            subject, condition = "*state", "state"
        else:
            lines = [f"Device& state = device_of({self.first.name});", "const DeviceTable& next = state.next;"]
            subject, condition = "state", "!state.is_inherited()"
        if self.around:
            around = self.handler_call(self.around, subject, function, f"next.{command.name}")
            return [*lines, f"if ({condition}) return {around};", f"return next.{command.name}({self.names});"]

        if self.before:
            lines.append(f"if ({condition}) guarded([&] {{ {self.handler_call(self.before, subject)}; }});")
        if command.work_kind:
            lines.append(f"const bool listed = state && state->begin_work(WorkKind::{command.work_kind});")
        elif command.is_action and not self.has_handler:
            lines.append("if (state) state->note_action();")
        start_timer, stop_timer = self.timer(function)
        lines += [start_timer, f"{'const auto result = ' if returns else ''}next.{command.name}({self.names});"]
        lines.append(stop_timer)
        if self.reports_loss:
            lines.append(f"if ({condition}) state.timeline->check_result(result);")
        if command.work_kind:
            values = ", ".join(f"uint32_t({parameter.name})" for parameter in command.recorded_arguments)
            lines.append(f"if (listed) state->end_work({function}, {{{values}}});")
        if self.after:
            condition += " && result == VK_SUCCESS" if returns else ""
            lines.append(f"if ({condition}) guarded([&] {{ {self.handler_call(self.after, subject)}; }});")
        return [*lines, "return result;"] if returns else lines

    def definition(self) -> str:
        name, indent = self.command.name, "\n  "
        signature = f"VKAPI_ATTR {self.command.result} VKAPI_CALL hook_{name}({self.declarations})"
        body = indent.join(self.body())
        if self.command.work_kind != "kDraw":
            return f"{signature} {{\n  {body}\n}}"
        # Draws are most of all calls, so their usual paths stand apart from the general one. In a file of
        # this size the compiler inlines only where it is told to.
        return f"""[[gnu::noinline, gnu::flatten]] void general_{name}({self.declarations}) {{
  {body}
}}
[[gnu::noinline, gnu::flatten]] void traced_{name}({self.declarations}, CommandBuffer& state) {{
  const auto next = state.next().{name};
  const uint64_t start = now_ticks();
  next({self.names});
  const uint64_t end = now_ticks();
  record_call(state.thread(), Function::{name}, start, end);
}}
[[gnu::flatten]] {signature} {{
  CommandBuffer* const state = find_command_buffer({self.first.name});
  if (!state || !state->only_count_draw()) return general_{name}({self.names});
  if (is_timing_calls()) return traced_{name}({self.names}, *state);
  return state->next().{name}({self.names});
}}"""

    def table_entry(self) -> str:
        command = self.command
        arguments = command.recorded_arguments
        signed = sum(SMALL_INTEGERS[argument.type] << place for place, argument in enumerate(arguments))
        return (
            f'  {{"{command.name}", reinterpret_cast<PFN_vkVoidFunction>(hook_{command.name}), '
            f"offsetof(DeviceTable, {command.name}), {str(self.always_needed).lower()}, "
            f'"{",".join(argument.name for argument in arguments)}", {signed}}},'
        )


def table_header(commands: list[Command]) -> list[str]:
    def member(command: Command) -> str:
        declarations = ", ".join(parameter.declaration for parameter in command.parameters)
        return f"  {command.result} (VKAPI_PTR* {command.name})({declarations});"

    return [
        "#pragma once",
        '#include "layer/hooks/newer_vulkan.h"',
        "namespace sightline::layer {",
        "enum class Function : uint16_t {",
        *(f"  {command.name}," for command in commands),
        "  vkCreateInstance, vkCreateDevice,",
        "};",
        "struct DeviceTable {",
        *(member(command) for command in commands),
        "};",
        "}",
    ]


def hooks_source(hooks: list[Hook], structs: list[tuple[str, str]]) -> list[str]:
    return [
        '#include "layer/hooks/handlers.h"',
        '#include "layer/hooks/hook_table.h"',
        '#include "layer/hooks/key_timers.h"',
        "namespace sightline::layer {",
        "namespace {",
        *(hook.definition() for hook in hooks),
        "const DeviceHook kHooks[] = {",
        *(hook.table_entry() for hook in hooks),
        "};",
        "}",
        "std::span<const DeviceHook> device_hooks() { return kHooks; }",
        "size_t size_of_device_chain_struct(VkStructureType type) {",
        "  switch (type) {",
        *(f"    case {type_name}: return sizeof({name});" for type_name, name in structs),
        "    default: return 0;",
        "  }",
        "}",
        "}",
    ]


def write_if_changed(path: Path, lines: list[str]) -> None:
    """Spares a rebuild of all that includes it."""
    text = "\n".join(lines) + "\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("registry", "core_header", "handlers_header", "output_directory"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    registry = ElementTree.parse(arguments.registry).getroot()
    header = arguments.core_header.read_text(encoding="utf-8")
    handlers_text = arguments.handlers_header.read_text(encoding="utf-8")
    handlers = set(re.findall(r"\b((?:before|after|around|awaited)_vk\w+)\(", handlers_text))
    commands = read_commands(registry, header)
    if unused := {name for name in handlers if name.split("_")[1] not in {c.canonical for c in commands}}:
        raise SystemExit(f"handlers of unknown commands: {', '.join(sorted(unused))}")

    hooks = [Hook(command, handlers) for command in commands]
    write_if_changed(arguments.output_directory / "device_table.h", table_header(commands))
    structs = read_device_chain_structs(registry, header)
    write_if_changed(arguments.output_directory / "device_hooks.cpp", hooks_source(hooks, structs))


if __name__ == "__main__":
    main()
