// The field numbers of Perfetto's messages that Sightline reads or writes, named as in its schema.
#pragma once

#include <cstdint>

namespace sightline::perfetto {

namespace trace {
enum : uint32_t { kPacket = 1 };
}

namespace packet {
enum : uint32_t {
  kFtraceEvents = 1,
  kProcessTree = 2,
  kClockSnapshot = 6,
  kSysStats = 7,
  kTimestamp = 8,
  kProcessStats = 9,
  kSequenceId = 10,
  kTrackEvent = 11,
  kInternedData = 12,
  kSequenceFlags = 13,
  kStateCleared = 41,
  kPreviousPacketDropped = 42,
  kProcessDescriptor = 43,
  kThreadDescriptor = 44,
  kCompressedPackets = 50,
  kGpuCounterEvent = 52,
  kGpuRenderStageEvent = 53,
  kTimestampClockId = 58,
  kDefaults = 59,
  kTrackDescriptor = 60,
  kVulkanApiEvent = 65,
  kGpuMemTotalEvent = 71,
  kFrameTimelineEvent = 76,
  kFirstOnSequence = 87,
  kZstdCompressedPackets = 133,
  // Not Perfetto's, whose readers pass over it: a DebugAnnotation with what only Sightline needs.
  kSightlineNote = 21324,
};
enum Flag : uint32_t { kFlagStateCleared = 1, kFlagNeedsState = 2 };
}  // namespace packet

// TracePacketDefaults and TrackEventDefaults use the numbers of the fields that they stand in for.

namespace clock_snapshot {
enum : uint32_t { kClocks = 1, kPrimaryTraceClock = 2 };
enum : uint32_t { kClockId = 1, kTimestamp = 2, kIsIncremental = 3, kUnitMultiplier = 4 };
}  // namespace clock_snapshot

namespace builtin_clock {
enum : uint32_t { kMonotonic = 3, kMonotonicRaw = 5, kBoottime = 6 };
}

namespace track_descriptor {
enum : uint32_t {
  kUuid = 1,
  kName = 2,
  kProcess = 3,
  kThread = 4,
  kParentUuid = 5,
  kCounter = 8,
  kStaticName = 10,
  kChildOrdering = 11,
  kSiblingOrderRank = 12,
  kAtraceName = 13,
  kSiblingMergeBehavior = 15,
};
enum : uint32_t { kOrderingExplicit = 3, kMergeNone = 2 };
}  // namespace track_descriptor

namespace process_descriptor {
enum : uint32_t { kPid = 1, kCmdline = 2, kName = 6 };
}

namespace thread_descriptor {
enum : uint32_t { kPid = 1, kTid = 2, kName = 5, kReferenceTimestampUs = 6 };
}

namespace counter_descriptor {
enum : uint32_t { kType = 1, kUnit = 3, kUnitMultiplier = 4, kIsIncremental = 5, kUnitName = 6 };
enum : uint32_t { kTypeThreadTime = 1, kTypeThreadInstructions = 2 };
enum : uint32_t { kUnitNanoseconds = 1, kUnitCount = 2, kUnitBytes = 3 };
}  // namespace counter_descriptor

namespace track_event {
enum : uint32_t {
  kTimestampDeltaUs = 1,
  kCategoryIids = 3,
  kDebugAnnotations = 4,
  kTaskExecution = 5,
  kLegacyEvent = 6,
  kType = 9,
  kNameIid = 10,
  kTrackUuid = 11,
  kExtraCounterValues = 12,
  kTimestampAbsoluteUs = 16,
  kLogMessage = 21,
  kCategories = 22,
  kName = 23,
  kCounterValue = 30,
  kExtraCounterTracks = 31,
  kSourceLocation = 33,
  kSourceLocationIid = 34,
  kFlowIdsOld = 36,
  kTerminatingFlowIdsOld = 42,
  kDoubleCounterValue = 44,
  kExtraDoubleCounterTracks = 45,
  kExtraDoubleCounterValues = 46,
  kFlowIds = 47,
  kTerminatingFlowIds = 48,
};
enum : uint32_t { kTypeBegin = 1, kTypeEnd = 2, kTypeInstant = 3, kTypeCounter = 4 };
}  // namespace track_event

namespace legacy_event {
enum : uint32_t {
  kNameIid = 1,
  kPhase = 2,
  kDurationUs = 3,
  kUnscopedId = 6,
  kIdScope = 7,
  kBindId = 8,
  kLocalId = 10,
  kGlobalId = 11,
  kBindToEnclosing = 12,
  kFlowDirection = 13,
  kInstantScope = 14,
  kPidOverride = 18,
  kTidOverride = 19,
};
enum : uint32_t { kFlowIn = 1, kFlowOut = 2 };
enum : uint32_t { kScopeGlobal = 1, kScopeProcess = 2 };
}  // namespace legacy_event

namespace annotation {
enum : uint32_t {
  kNameIid = 1,
  kBool = 2,
  kUint = 3,
  kInt = 4,
  kDouble = 5,
  kString = 6,
  kPointer = 7,
  kNested = 8,
  kLegacyJson = 9,
  kName = 10,
  kDictEntries = 11,
  kArrayValues = 12,
  kProtoValue = 14,
  kStringIid = 17,
};
}

namespace nested_value {
enum : uint32_t {
  kKeys = 2,
  kDictValues = 3,
  kArrayValues = 4,
  kInt = 5,
  kDouble = 6,
  kBool = 7,
  kString = 8
};
}

namespace interned {
enum : uint32_t {
  kCategories = 1,
  kEventNames = 2,
  kAnnotationNames = 3,
  kSourceLocations = 4,
  kLogMessageBodies = 20,
  kGraphicsContexts = 23,
  kGpuSpecifications = 24,
  kAnnotationStrings = 29,
  kGpuCounterDescriptors = 47,
};
// Every entry begins alike.
enum : uint32_t { kIid = 1, kValue = 2 };
}  // namespace interned

namespace source_location {
enum : uint32_t { kFile = 2, kFunction = 3, kLine = 4 };
}

namespace task_execution {
enum : uint32_t { kPostedFromIid = 1 };
}

namespace log_message {
enum : uint32_t { kBodyIid = 2 };
}

namespace render_stage {
enum : uint32_t {
  kEventId = 1,
  kDuration = 2,
  kQueueIndex = 3,
  kStageIndex = 4,
  kContext = 5,
  kExtraData = 6,
  kSpecifications = 7,
  kRenderTarget = 8,
  kRenderPass = 9,
  kSubmissionId = 10,
  kGpuId = 11,
  kCommandBuffer = 12,
  kQueueIid = 13,
  kStageIid = 14,
  kName = 17,
  kEventWaitIds = 18,
  kNameIid = 20,
};
enum : uint32_t { kSpecContext = 1, kSpecQueues = 2, kSpecStages = 3 };
enum : uint32_t { kContextId = 1, kContextPid = 2 };
// Of extra data and of descriptions.
enum : uint32_t { kEntryName = 1, kEntryValue = 2 };
}  // namespace render_stage

namespace gpu_counter {
enum : uint32_t { kDescriptor = 1, kCounters = 2, kGpuId = 3, kDescriptorIid = 4 };
enum : uint32_t { kId = 1, kInt = 2, kDouble = 3 };
enum : uint32_t { kSpecs = 1 };
enum : uint32_t { kSpecName = 2, kSpecNumerators = 7, kSpecDenominators = 8, kSpecDirection = 11 };
enum : uint32_t { kLooksForward = 2 };
}  // namespace gpu_counter

namespace gpu_memory {
enum : uint32_t { kGpuId = 1, kPid = 2, kSize = 3 };
}

namespace vulkan_api {
enum : uint32_t { kObjectName = 1, kQueueSubmit = 2 };
enum : uint32_t { kNamedType = 3, kNamedObject = 4, kNamedText = 5 };
enum : uint32_t { kDuration = 1, kPid = 2, kTid = 3, kQueue = 4, kCommandBuffers = 5, kSubmissionId = 6 };
}  // namespace vulkan_api

namespace ftrace_bundle {
enum : uint32_t {
  kCpu = 1,
  kEvent = 2,
  kLostEvents = 3,
  kCompactSched = 4,
  kClock = 5,
  kFtraceTimestamp = 6,
  kBootTimestamp = 7,
};
enum : uint32_t { kClockMonotonicRaw = 4 };
}  // namespace ftrace_bundle

namespace compact_sched {
enum : uint32_t {
  kTimestamps = 1,
  kPreviousStates = 2,
  kNextPids = 3,
  kNextPriorities = 4,
  kInternTable = 5,
  kNextCommIndexes = 6,
  kWakingTimestamps = 7,
};
}

namespace ftrace_event {
enum : uint32_t {
  kTimestamp = 1,
  kPid = 2,
  kPrint = 3,
  kSchedSwitch = 4,
  kCpuFrequency = 11,
  kSchedWaking = 20,
  kTaskNewtask = 235,
  kTaskRename = 236,
  kGpuFrequency = 332,
  kGpuMemTotal = 340,
};
enum : uint32_t { kPrintText = 2 };
enum : uint32_t { kCpuKilohertz = 1, kCpuId = 2 };
enum : uint32_t { kGpuId = 1, kGpuKilohertz = 2 };
enum : uint32_t { kTaskPid = 1, kNewtaskComm = 2, kNewtaskCloneFlags = 3, kRenameNewComm = 3 };
}  // namespace ftrace_event

namespace sched_switch {
enum : uint32_t {
  kPrevComm = 1,
  kPrevPid = 2,
  kPrevState = 4,
  kNextComm = 5,
  kNextPid = 6,
  kNextPriority = 7
};
}

namespace process_tree {
enum : uint32_t { kProcesses = 1, kThreads = 2 };
enum : uint32_t { kPid = 1, kCmdline = 3 };
enum : uint32_t { kTid = 1, kThreadName = 2, kTgid = 3 };
}  // namespace process_tree

namespace sys_stats {
enum : uint32_t { kMeminfo = 1, kCollectionEnd = 9, kCpuKilohertz = 11, kGpuMegahertz = 17 };
enum : uint32_t { kKey = 1, kValue = 2 };
}  // namespace sys_stats

namespace process_stats {
enum : uint32_t { kProcesses = 1 };
enum : uint32_t { kPid = 1, kFirstMemoryField = 2, kOomScore = 10 };
}  // namespace process_stats

namespace frame_timeline {
enum : uint32_t {
  kExpectedDisplay = 1,
  kActualDisplay = 2,
  kExpectedSurface = 3,
  kActualSurface = 4,
  kEnd = 5
};
enum : uint32_t { kCookie = 1, kToken = 2 };
enum : uint32_t {
  kDisplayPid = 3,
  kDisplayPresentType = 4,
  kSurfacePid = 4,
  kSurfaceLayer = 5,
  kSurfacePresentType = 6
};
}  // namespace frame_timeline

}  // namespace sightline::perfetto
