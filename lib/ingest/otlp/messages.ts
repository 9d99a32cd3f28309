import protobuf from "protobufjs";

// The parts of OTLP that we read, by the field numbers of the specification. Protobuf requests are stored as sent.
const { root } = protobuf.parse(`
  syntax = "proto3";
  message AnyValue {
    // A oneof in the specification. As one, the decoder would delete six fields for each value that it reads.
    option features.field_presence = EXPLICIT;
    string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
    ArrayValue arrayValue = 5; KeyValueList kvlistValue = 6; bytes bytesValue = 7;
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message Scope { string name = 1; string version = 2; repeated KeyValue attributes = 3; }
  message Event { fixed64 timeUnixNano = 1; string name = 2; repeated KeyValue attributes = 3; }
  message Link { bytes traceId = 1; bytes spanId = 2; repeated KeyValue attributes = 4; }
  message SpanStatus {
    enum Code { STATUS_CODE_UNSET = 0; STATUS_CODE_OK = 1; STATUS_CODE_ERROR = 2; }
    string message = 2; Code code = 3;
  }
  message Span {
    enum Kind {
      SPAN_KIND_UNSPECIFIED = 0; SPAN_KIND_INTERNAL = 1; SPAN_KIND_SERVER = 2;
      SPAN_KIND_CLIENT = 3; SPAN_KIND_PRODUCER = 4; SPAN_KIND_CONSUMER = 5;
    }
    bytes traceId = 1; bytes spanId = 2; string traceState = 3; bytes parentSpanId = 4; string name = 5; Kind kind = 6;
    fixed64 startTimeUnixNano = 7; fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9; uint32 droppedAttributesCount = 10;
    repeated Event events = 11; repeated Link links = 13; SpanStatus status = 15; fixed32 flags = 16;
  }
  message LogRecord {
    fixed64 timeUnixNano = 1; AnyValue body = 5; repeated KeyValue attributes = 6; bytes traceId = 9; bytes spanId = 10;
    fixed64 observedTimeUnixNano = 11; string eventName = 12;
  }
  message PartialSuccess { int64 rejectedSpans = 1; string errorMessage = 2; }
  message ExportResponse { PartialSuccess partialSuccess = 1; }
  message RpcStatus { int32 code = 1; string message = 2; }
`);

// Python exporters can emit invalid UTF-8. Without validation, only the invalid character is lost, not the span.
for (const type of root.nestedArray) type.setOption("features.utf8_validation", "NONE");

export const ResourceMessage: protobuf.Type = root.lookupType("Resource");
export const ScopeMessage: protobuf.Type = root.lookupType("Scope");
export const SpanMessage: protobuf.Type = root.lookupType("Span");
export const LogMessage: protobuf.Type = root.lookupType("LogRecord");
export const ExportResponse: protobuf.Type = root.lookupType("ExportResponse");
export const RpcStatus: protobuf.Type = root.lookupType("RpcStatus");
