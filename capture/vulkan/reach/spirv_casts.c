#include "capture/vulkan/reach/spirv_casts.h"

#include "capture/vulkan/reach/spirv_numbers.h"

/* The work is limited to so many steps for each word of the module. */
enum { STEPS_PER_WORD = 64, DEEPEST_TYPE = 32 };

/* Where a structure of some type may lie, beside a function's own variables. */
enum { IN_BUFFER = 1 << 0, IN_OTHER_STORAGE = 1 << 1 };

typedef struct FlowEdge {
    struct FlowNode *source;
    const struct FlowEdge *next;
} FlowEdge;

/* A value, or a place that holds values. Zeroed, it may hold anything. */
typedef struct FlowNode {
    bool is_known;    /* an address can come to it only along its edges, or from a buffer */
    bool is_computed; /* by arithmetic on those */
    const FlowEdge *edges;
    struct FlowId *structure; /* of which it is a member */
    const struct FlowId *type;
    uint32_t visited_by; /* the id of a cast */
    struct FlowNode *next_visited;
} FlowNode;

typedef struct FlowId {
    /* A type */
    uint32_t opcode;
    uint32_t count; /* of members, components or bits; a pointer's storage class */
    unsigned storage;
    struct FlowId *inner, **member_types;
    FlowNode *members;
    /* A value */
    const struct FlowId *type;
    uint32_t constant;
    FlowNode value, content;
    FlowNode *place;  /* that it points to; null if that is not known */
    FlowNode *halved; /* the vector of words that it points into */
    /* The type that was defined before this one; of a function or a parameter, the next parameter */
    struct FlowId *link;
} FlowId;

typedef struct Flow {
    Arena *arena;
    FlowId *ids;
    CastResult *results;
    uint32_t bound;
    const uint32_t *words; /* of the instruction */
    uint32_t length;
    FlowId *last_type, *function, *last_parameter;
    FlowNode unknown;
    int64_t steps_left;
    bool has_addresses, failed;
} Flow;

static void *allocate(Flow *flow, size_t size)
{
    void *memory = arena_try_alloc(flow->arena, size);
    flow->failed |= !memory;
    return memory;
}

static uint32_t operand(const Flow *flow, uint32_t number)
{
    return number < flow->length ? flow->words[number] : 0;
}

static FlowId *id_at(const Flow *flow, uint32_t number)
{
    return &flow->ids[operand(flow, number) < flow->bound ? operand(flow, number) : 0];
}

/* Either may be null, for a place that is not known. */
static void connect(Flow *flow, FlowNode *target, FlowNode *source)
{
    FlowEdge *edge = target ? allocate(flow, sizeof *edge) : NULL;
    if (edge) {
        *edge = (FlowEdge){source ? source : &flow->unknown, target->edges};
        target->edges = edge;
    }
}

/* The instruction's result comes from every `step`th operand from `first` on. */
static void derive(Flow *flow, uint32_t first, uint32_t end, uint32_t step)
{
    id_at(flow, 2)->value.is_known = true;
    for (uint32_t i = first; i < end; i += step)
        connect(flow, &id_at(flow, 2)->value, &id_at(flow, i)->value);
}

/* Types */

static bool is_device_pointer(const FlowId *type)
{
    return type && type->opcode == OP_TYPE_POINTER && type->count == STORAGE_PHYSICAL_STORAGE_BUFFER;
}

static bool is_integer(const FlowId *type, uint32_t bits)
{
    return type && type->opcode == OP_TYPE_INT && type->count == bits;
}

static bool is_vector_of_words(const FlowId *type)
{
    return type && type->opcode == OP_TYPE_VECTOR && is_integer(type->inner, 32);
}

static bool has_elements(const FlowId *type)
{
    return type && (type->opcode == OP_TYPE_ARRAY || type->opcode == OP_TYPE_RUNTIME_ARRAY ||
                    type->opcode == OP_TYPE_VECTOR || type->opcode == OP_TYPE_MATRIX);
}

static bool can_hold_addresses(const FlowId *type)
{
    for (int depth = 0; depth < DEEPEST_TYPE && has_elements(type) && !is_vector_of_words(type); depth++)
        type = type->inner;
    return is_integer(type, 64) || (is_vector_of_words(type) && type->count == 2);
}

static unsigned storage_of(uint32_t storage_class)
{
    switch (storage_class) {
    case STORAGE_FUNCTION:
    case STORAGE_PRIVATE:
        return 0;
    case STORAGE_UNIFORM:
    case STORAGE_PUSH_CONSTANT:
    case STORAGE_STORAGE_BUFFER:
    case STORAGE_SHADER_RECORD_BUFFER:
    case STORAGE_PHYSICAL_STORAGE_BUFFER:
        return IN_BUFFER;
    default:
        return IN_OTHER_STORAGE;
    }
}

static void define_structure(Flow *flow, FlowId *type)
{
    uint32_t count = flow->length > 2 ? flow->length - 2 : 0;
    type->members = allocate(flow, (count + 1) * sizeof *type->members);
    type->member_types = (FlowId **)allocate(flow, (count + 1) * sizeof(FlowId *));
    type->count = flow->failed ? 0 : count;
    for (uint32_t i = 0; i < type->count; i++) {
        type->member_types[i] = id_at(flow, 2 + i);
        type->members[i] = (FlowNode){.is_known = true, .structure = type, .type = type->member_types[i]};
    }
}

static void define_type(Flow *flow, uint32_t opcode)
{
    FlowId *type = id_at(flow, 1);
    flow->failed |= type->opcode != 0;
    type->opcode = opcode;
    type->link = flow->last_type;
    flow->last_type = type;
    if (opcode == OP_TYPE_STRUCT) {
        define_structure(flow, type);
    } else if (has_elements(type)) {
        type->inner = id_at(flow, 2);
        type->count = operand(flow, 3);
    } else {
        type->count = operand(flow, 2);
    }
    if (opcode == OP_TYPE_POINTER) {
        type->inner = id_at(flow, 3);
        type->inner->storage |= storage_of(type->count);
    }
}

/* A type is defined after those that it contains. */
static void spread_storage(const Flow *flow)
{
    for (const FlowId *type = flow->last_type; type; type = type->link) {
        if (has_elements(type))
            type->inner->storage |= type->storage;
        for (uint32_t i = 0; type->opcode == OP_TYPE_STRUCT && i < type->count; i++) {
            type->member_types[i]->storage |= type->storage;
            type->members[i].is_known &= !(type->storage & IN_OTHER_STORAGE);
        }
    }
}

/* Code */

/* The place that the operands from `first` on select in a value of this type, which is held in `place`. If they select
 * one word of a vector, that is not known, and `halved` gets the vector's. */
static FlowNode *select_part(const Flow *flow, const FlowId *type, FlowNode *place, uint32_t first, bool are_literals,
                             FlowNode **halved)
{
    for (uint32_t i = first; i < flow->length; i++) {
        uint32_t index = are_literals ? operand(flow, i) : id_at(flow, i)->constant;
        if (is_vector_of_words(type)) {
            *halved = place;
            return NULL;
        }
        if (has_elements(type)) {
            type = type->inner;
        } else if (type && type->opcode == OP_TYPE_STRUCT && index < type->count) {
            place = &type->members[index];
            type = type->member_types[index];
        } else {
            return NULL;
        }
    }
    return place;
}

static void follow_chain(const Flow *flow, uint32_t first)
{
    FlowId *result = id_at(flow, 2);
    const FlowId *base = id_at(flow, 3);
    result->halved = base->halved;
    result->place =
        select_part(flow, base->type ? base->type->inner : NULL, base->place, first, false, &result->halved);
}

static void follow_store(Flow *flow, const FlowId *pointer, FlowNode *source)
{
    connect(flow, pointer->place, source);
    connect(flow, pointer->halved, NULL);
}

static void follow_construct(Flow *flow)
{
    const FlowId *type = id_at(flow, 1);
    if (!is_vector_of_words(type))
        derive(flow, 3, flow->length, 1);
    for (uint32_t i = 0; type->opcode == OP_TYPE_STRUCT && i < type->count; i++)
        connect(flow, &type->members[i], &id_at(flow, 3 + i)->value);
}

static void follow_insert(Flow *flow)
{
    FlowId part = {0};
    derive(flow, 4, 5, 1);
    part.place = select_part(flow, id_at(flow, 1), &id_at(flow, 2)->value, 5, true, &part.halved);
    follow_store(flow, &part, &id_at(flow, 3)->value);
}

/* The two types have the same shape. */
static void connect_members(Flow *flow, const FlowId *target, const FlowId *source, int depth)
{
    flow->failed |= depth > DEEPEST_TYPE || --flow->steps_left < 0;
    if (flow->failed || !source || target == source || target->opcode != source->opcode)
        return;
    if (has_elements(target))
        connect_members(flow, target->inner, source->inner, depth + 1);
    for (uint32_t i = 0; target->opcode == OP_TYPE_STRUCT && i < target->count && i < source->count; i++) {
        connect(flow, &target->members[i], &source->members[i]);
        connect_members(flow, target->member_types[i], source->member_types[i], depth + 1);
    }
}

static void define_place(FlowId *pointer)
{
    pointer->content.is_known = pointer->type->opcode == OP_TYPE_POINTER && !storage_of(pointer->type->count);
    pointer->place = &pointer->content;
}

static void follow_value(Flow *flow, uint32_t opcode)
{
    FlowId *result = id_at(flow, 2), *first = id_at(flow, 3);
    result->type = id_at(flow, 1);
    switch (opcode) {
    case OP_CONSTANT:
        result->constant = operand(flow, 3);
        result->value.is_known = true;
        break;
    case OP_UNDEF:
    case OP_CONSTANT_NULL:
    case OP_CONSTANT_COMPOSITE:
    case OP_U_CONVERT:
    case OP_S_CONVERT:
    case OP_I_MUL:
    case OP_U_DIV:
    case OP_U_MOD:
    case OP_SHIFT_RIGHT_LOGICAL:
        result->value.is_known = true;
        break;
    case OP_SHIFT_LEFT_LOGICAL:
        result->value.is_known = id_at(flow, 4)->constant != 32;
        break;
    case OP_FUNCTION:
        flow->function = flow->last_parameter = result;
        result->value.is_known = true;
        break;
    case OP_FUNCTION_PARAMETER:
        flow->failed |= !flow->last_parameter;
        if (flow->last_parameter)
            flow->last_parameter = flow->last_parameter->link = result;
        result->value.is_known = true;
        define_place(result);
        break;
    case OP_FUNCTION_CALL:
        derive(flow, 3, 4, 1);
        break;
    case OP_VARIABLE:
        define_place(result);
        if (flow->length > 4)
            connect(flow, result->place, &id_at(flow, 4)->value);
        break;
    case OP_LOAD:
        result->value.is_known = true;
        connect(flow, &result->value, first->place);
        break;
    case OP_ACCESS_CHAIN:
    case OP_IN_BOUNDS_ACCESS_CHAIN:
    case OP_PTR_ACCESS_CHAIN:
    case OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
        follow_chain(flow, opcode >= OP_PTR_ACCESS_CHAIN ? 5 : 4);
        break;
    case OP_COMPOSITE_CONSTRUCT:
    case OP_SPEC_CONSTANT_COMPOSITE:
        follow_construct(flow);
        break;
    case OP_COMPOSITE_EXTRACT:
        result->value.is_known = true;
        connect(flow, &result->value, select_part(flow, first->type, &first->value, 4, true, &result->halved));
        break;
    case OP_COMPOSITE_INSERT:
        follow_insert(flow);
        break;
    case OP_COPY_LOGICAL:
    case OP_COPY_OBJECT:
        connect_members(flow, result->type, first->type, 0);
        result->place = first->place;
        result->halved = first->halved;
        derive(flow, 3, 4, 1);
        break;
    case OP_BITCAST:
        if (!is_device_pointer(first->type))
            derive(flow, 3, 4, 1);
        break;
    case OP_I_ADD:
    case OP_I_SUB:
    case OP_BITWISE_OR:
    case OP_BITWISE_AND:
        result->value.is_computed = true;
        derive(flow, 3, 5, 1);
        break;
    case OP_SELECT:
        derive(flow, 4, 6, 1);
        break;
    case OP_PHI:
        derive(flow, 3, flow->length, 2);
        break;
    default:
        break;
    }
}

static void follow(Flow *flow, uint32_t opcode)
{
    if (opcode >= OP_TYPE_VOID && opcode < OP_TYPE_FORWARD_POINTER) {
        define_type(flow, opcode);
    } else if (opcode == OP_STORE) {
        follow_store(flow, id_at(flow, 1), &id_at(flow, 2)->value);
    } else if (opcode == OP_COPY_MEMORY) {
        follow_store(flow, id_at(flow, 1), id_at(flow, 2)->place);
    } else if (opcode == OP_RETURN_VALUE && flow->function) {
        connect(flow, &flow->function->value, &id_at(flow, 1)->value);
    } else if ((opcode >= OP_CONSTANT_TRUE || opcode == OP_EXT_INST || opcode == OP_UNDEF) && flow->length > 2 &&
               id_at(flow, 1)->opcode) {
        /* An instruction that begins with a type defines a value of it. */
        flow->failed |= id_at(flow, 2)->opcode != 0;
        if (!flow->failed)
            follow_value(flow, opcode);
    }
}

/* A function may be defined after a call of it. */
static void follow_call(Flow *flow, uint32_t opcode)
{
    FlowId *parameter = opcode == OP_FUNCTION_CALL ? id_at(flow, 3)->link : NULL;
    for (uint32_t i = 4; parameter && i < flow->length; i++, parameter = parameter->link) {
        FlowId *argument = id_at(flow, i);
        connect(flow, &parameter->value, &argument->value);
        if (parameter->content.is_known) {
            connect(flow, parameter->place, argument->place);
            follow_store(flow, argument, parameter->place);
        }
    }
}

/* Casts */

static bool is_in_buffer(const FlowNode *node)
{
    return node->structure && node->structure->storage & IN_BUFFER;
}

/* Lists all the nodes that lead to the first, through `next_visited`. Returns whether they are all known, and some lie
 * in a buffer. */
static bool list_sources(Flow *flow, FlowNode *first, uint32_t cast)
{
    bool has_member = false;
    first->visited_by = cast;
    first->next_visited = NULL;
    for (FlowNode *node = first, *last = first; node; node = node->next_visited) {
        if (!node->is_known || (is_in_buffer(node) && !can_hold_addresses(node->type)))
            return false;
        has_member |= is_in_buffer(node);
        for (const FlowEdge *edge = node->edges; edge; edge = edge->next) {
            if (--flow->steps_left < 0)
                return false;
            if (edge->source->visited_by == cast)
                continue;
            last = last->next_visited = edge->source;
            last->visited_by = cast;
            last->next_visited = NULL;
        }
    }
    return has_member;
}

static void add_member(Flow *flow, const FlowNode *node, uint32_t pointer_type)
{
    CastResult *result = &flow->results[node->structure - flow->ids];
    CastMember member = {(uint32_t)(node - node->structure->members), pointer_type, result->members};
    for (const CastMember *it = result->members; it; it = it->next, flow->steps_left--)
        if (it->member == member.member && it->pointer_type == pointer_type)
            return;
    CastMember *added = allocate(flow, sizeof *added);
    if (added) {
        *added = member;
        result->members = added;
    }
}

static void trace_cast(Flow *flow, uint32_t opcode)
{
    if ((opcode != OP_CONVERT_U_TO_PTR && opcode != OP_BITCAST) || !is_device_pointer(id_at(flow, 1)) ||
        is_device_pointer(id_at(flow, 3)->type))
        return;
    uint32_t cast = (uint32_t)(id_at(flow, 2) - flow->ids);
    FlowNode *first = &id_at(flow, 3)->value;
    CastResult *result = &flow->results[cast];
    result->is_traced = cast && list_sources(flow, first, cast);
    for (const FlowNode *node = first; result->is_traced && node; node = node->next_visited) {
        result->is_computed |= node->is_computed;
        if (is_in_buffer(node))
            add_member(flow, node, operand(flow, 1));
    }
}

static void find_addresses(Flow *flow, uint32_t opcode)
{
    flow->has_addresses |= opcode == OP_TYPE_POINTER && operand(flow, 2) == STORAGE_PHYSICAL_STORAGE_BUFFER;
}

static void visit(Flow *flow, const uint32_t *words, size_t count, void (*visitor)(Flow *flow, uint32_t opcode))
{
    for (size_t at = 0; at < count && !flow->failed; at += flow->length) {
        flow->words = words + at;
        flow->length = words[at] >> 16;
        flow->failed = flow->length == 0 || flow->length > count - at;
        if (!flow->failed)
            visitor(flow, words[at] & 0xffff);
    }
}

const CastResult *spirv_casts_trace(Arena *arena, const uint32_t *words, size_t count, uint32_t bound)
{
    Flow flow = {.arena = arena, .bound = bound, .steps_left = (int64_t)count * STEPS_PER_WORD};
    visit(&flow, words, count, find_addresses);
    if (!flow.has_addresses)
        return NULL;
    flow.ids = allocate(&flow, (bound + 1) * sizeof *flow.ids);
    flow.results = allocate(&flow, (bound + 1) * sizeof *flow.results);
    visit(&flow, words, count, follow);
    visit(&flow, words, count, follow_call);
    if (!flow.failed)
        spread_storage(&flow);
    visit(&flow, words, count, trace_cast);
    return flow.failed ? NULL : flow.results;
}
