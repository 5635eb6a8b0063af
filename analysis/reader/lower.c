/* libclang 14 evaluates arithmetic but no aggregate, so constants are folded from the leaves up. It does not say which
 * operator a cursor is: types tell the ones that generated code uses, even within a macro, and tokens tell the rest. */
#include "analysis/reader/lower.h"

#include "analysis/reader/number.h"

#include <string.h>

/* Far beyond any chain of structures, and well within a thread's stack. */
enum { MOST_DEPTH = 2000 };

/* Some of FileParser.cursors. */
typedef struct CursorRange {
    guint first, count;
} CursorRange;

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData cursors)
{
    (void)parent;
    if (clang_isExpression(cursor.kind) || clang_isStatement(cursor.kind) || cursor.kind == CXCursor_MemberRef ||
        cursor.kind == CXCursor_VarDecl)
        g_array_append_val((GArray *)cursors, cursor);
    return CXChildVisit_Continue;
}

static CXCursor child_at(const FileParser *parser, CursorRange children, guint index)
{
    return g_array_index(parser->cursors, CXCursor, children.first + index);
}

static SyntaxNode with_children(FileParser *parser, SyntaxNode node, CursorRange children)
{
    node.count = children.count;
    node.children = ARENA_NEW(&parser->unit->arena, SyntaxNode, children.count);
    for (guint i = 0; i < children.count; i++)
        node.children[i] = lower_node(parser, child_at(parser, children, i));
    return node;
}

static SyntaxNode with_child(FileParser *parser, SyntaxNode node, SyntaxNode child)
{
    node.count = 1;
    node.children = ARENA_NEW(&parser->unit->arena, SyntaxNode, 1);
    node.children[0] = child;
    return node;
}

static SyntaxNode settle(SyntaxNode node)
{
    node.settled = true;
    for (uint32_t i = 0; i < node.count; i++)
        node.settled = node.settled && node.children[i].settled;
    return node;
}

static SyntaxNode with_places(FileParser *parser, SyntaxNode node, CursorRange children)
{
    node = with_children(parser, node, children);
    Place *places = ARENA_NEW(&parser->unit->arena, Place, children.count);
    for (guint i = 0; i < children.count; i++) {
        places[i] = cursor_place(parser, child_at(parser, children, i));
        node.children[i].place = &places[i];
    }
    return node;
}

/* The value that clang gives the expression, else `otherwise`. */
static SyntaxNode fold(CXCursor cursor, SyntaxNode otherwise)
{
    uint8_t size = 0;
    SyntaxKind kind = cursor_scalar(clang_getCursorType(cursor), &size);
    CXEvalResult result = kind == NODE_OTHER ? NULL : clang_Cursor_Evaluate(cursor);
    if (!result)
        return otherwise;
    SyntaxNode node = otherwise;
    if (clang_EvalResult_getKind(result) == CXEval_Float)
        node = number_from_real(clang_EvalResult_getAsDouble(result), size);
    else if (clang_EvalResult_getKind(result) == CXEval_Int)
        node = number_convert(&(SyntaxNode){.kind = NODE_UINT, .bits = clang_EvalResult_getAsUnsigned(result)}, kind,
                              size);
    clang_EvalResult_dispose(result);
    return node;
}

/* Evaluating a string stops at its first NUL; its spelling is whole, and in the one form that clang prints. */
static SyntaxNode lower_string(FileParser *parser, CXCursor cursor)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    const char *spelling = cursor_text(parser, clang_getCursorSpelling(cursor));
    char *text = arena_alloc(&parser->unit->arena, strlen(spelling) + 1);
    uint32_t length = 0;
    for (const char *at = spelling + strcspn(spelling, "\""); *at && at[1]; at++) {
        if (*at == '"')
            continue;
        if (*at != '\\') {
            text[length++] = *at;
        } else if (g_ascii_isdigit(*++at)) {
            text[length++] = (char)((at[0] - '0') * 64 + (at[1] - '0') * 8 + (at[2] - '0'));
            at += 2;
        } else {
            const char *letter = strchr(letters, *at);
            text[length++] = *(letter ? &controls[letter - letters] : at);
        }
    }
    return (SyntaxNode){.kind = NODE_STRING, .settled = true, .text = text, .count = length};
}

static unsigned offset_of(CXSourceLocation location, CXFile *file)
{
    unsigned offset = 0;
    clang_getFileLocation(location, file, NULL, NULL, &offset);
    return offset;
}

/* The last token from `from` up to `to`, if it is an operator. One that a macro hides is named by the text of the
 * whole function, so that no change to it goes unseen. */
static const char *operator_before(FileParser *parser, CXSourceLocation from, CXSourceLocation to)
{
    CXTranslationUnit translation = parser->translation;
    CXFile file = NULL;
    unsigned begin = offset_of(from, &file), end = offset_of(to, NULL), count = 0;
    CXToken *tokens = NULL;
    if (begin < end)
        clang_tokenize(translation,
                       clang_getRange(clang_getLocationForOffset(translation, file, begin),
                                      clang_getLocationForOffset(translation, file, end)),
                       &tokens, &count);
    unsigned last = count;
    while (last > 0 && (clang_getTokenKind(tokens[last - 1]) == CXToken_Comment ||
                        offset_of(clang_getTokenLocation(translation, tokens[last - 1]), NULL) >= end))
        last--;
    const char *sign = last ? cursor_text(parser, clang_getTokenSpelling(translation, tokens[last - 1])) : "";
    clang_disposeTokens(translation, tokens, count);
    /* A comma may only part a macro's arguments. */
    if (*sign && strchr("+-*/%&|^~!<>=", *sign))
        return sign;
    if (!parser->definition_text)
        parser->definition_text = cursor_text(parser, clang_getCursorPrettyPrinted(parser->definition, NULL));
    return parser->definition_text;
}

static CXSourceLocation start_of(CXCursor cursor)
{
    return clang_getRangeStart(clang_getCursorExtent(cursor));
}

static bool points_to(CXCursor pointer, CXCursor target)
{
    CXType pointee = clang_getPointeeType(clang_getCanonicalType(clang_getCursorType(pointer)));
    return clang_equalTypes(clang_getCanonicalType(pointee), clang_getCanonicalType(clang_getCursorType(target)));
}

/* Every operator but an assignment or a step reads its operand through an implicit conversion. */
static bool is_written(CXCursor cursor, const SyntaxNode *operand)
{
    return cursor.kind != CXCursor_UnexposedExpr && (operand->kind == NODE_VARIABLE || operand->kind == NODE_MEMBER ||
                                                     operand->kind == NODE_INDEX || operand->kind == NODE_DEREFERENCE);
}

static SyntaxNode lower_operator(FileParser *parser, CXCursor cursor, CursorRange children)
{
    SyntaxNode node = with_children(parser, (SyntaxNode){.kind = NODE_OPERATOR}, children);
    bool constant = true;
    for (uint32_t i = 0; i < node.count; i++)
        constant = constant && syntax_is_number(&node.children[i]);
    if (constant && (node = fold(cursor, node)).kind != NODE_OPERATOR)
        return node;

    CXCursor first = child_at(parser, children, 0), last = child_at(parser, children, children.count - 1);
    bool unary = cursor.kind == CXCursor_UnaryOperator;
    node.scalar = cursor_scalar(clang_getCursorType(cursor), &node.size);
    if (cursor.kind == CXCursor_ConditionalOperator) {
        node.text = "?:";
    } else if (unary && points_to(cursor, first)) {
        node.kind = NODE_ADDRESS;
        node = settle(node);
    } else if (unary && points_to(first, cursor)) {
        node.kind = NODE_DEREFERENCE;
    } else if (!is_written(first, &node.children[0])) {
        node.text = operator_before(parser, start_of(cursor), start_of(last));
    } else {
        node.kind = NODE_ASSIGN;
        bool postfix = unary && clang_equalLocations(start_of(cursor), start_of(first));
        CXSourceLocation end = postfix ? clang_getRangeEnd(clang_getCursorExtent(cursor)) : start_of(last);
        if (cursor.kind != CXCursor_BinaryOperator)
            node.text = operator_before(parser, start_of(cursor), end);
        /* A step before its operand is the same as adding one. */
        if (unary && !postfix)
            node.text = arena_printf(&parser->unit->arena, "%s=", node.text + 1);
    }
    return node;
}

static SyntaxNode lower_cast(FileParser *parser, CXCursor cursor, CursorRange children)
{
    SyntaxNode operand = lower_node(parser, child_at(parser, children, children.count - 1));
    SyntaxNode cast = {.kind = NODE_CAST};
    cast.scalar = cursor_scalar(clang_getCursorType(cursor), &cast.size);
    if (cast.scalar == NODE_OTHER)
        return operand;
    if (!syntax_is_number(&operand))
        return with_child(parser, cast, operand);
    if (clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Bool)
        operand = (SyntaxNode){.kind = NODE_UINT, .bits = number_is_true(&operand)};
    return number_convert(&operand, cast.scalar, cast.size);
}

static SyntaxNode lower_call(FileParser *parser, CXCursor cursor, CursorRange children)
{
    SyntaxNode callee = lower_node(parser, child_at(parser, children, 0));
    if (callee.kind != NODE_VARIABLE)
        return with_children(parser, (SyntaxNode){.kind = NODE_OTHER, .bits = cursor.kind}, children);
    SyntaxNode call = {.kind = NODE_CALL, .symbol = callee.symbol};
    call = with_children(parser, call, (CursorRange){children.first + 1, children.count - 1});
    /* INFINITY and NAN. */
    return g_str_has_prefix(callee.symbol->name, "__builtin_") ? fold(cursor, call) : call;
}

static SyntaxNode lower_reference(FileParser *parser, CXCursor cursor)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (declaration.kind == CXCursor_EnumConstantDecl)
        return fold(cursor, (SyntaxNode){.kind = NODE_OTHER});
    SyntaxNode node = {.kind = NODE_VARIABLE, .symbol = cursor_symbol(parser, declaration)};
    /* Vulkan's 64-bit flags are such constants. */
    CXType type = clang_getCanonicalType(clang_getCursorType(declaration));
    bool constant = declaration.kind == CXCursor_VarDecl && clang_isConstQualifiedType(type);
    return constant ? fold(cursor, node) : node;
}

static SyntaxNode lower_member(FileParser *parser, CXCursor cursor, CursorRange children)
{
    CXCursor whole = child_at(parser, children, 0);
    SyntaxNode base = lower_node(parser, whole);
    if (clang_getCanonicalType(clang_getCursorType(whole)).kind == CXType_Pointer)
        base = with_child(parser, (SyntaxNode){.kind = NODE_DEREFERENCE}, base);
    SyntaxNode member = {.kind = NODE_MEMBER, .text = cursor_text(parser, clang_getCursorSpelling(cursor))};
    return with_child(parser, member, base);
}

static SyntaxNode with_shape(FileParser *parser, SyntaxNode node, CXCursor cursor)
{
    if (node.kind == NODE_LIST)
        node.shape = cursor_shape(parser, clang_getCursorType(cursor));
    /* A scalar in braces, as in &(GLint){1}. */
    return node.kind == NODE_LIST && !node.shape && node.count == 1 ? node.children[0] : node;
}

SyntaxNode *lower_initializer(FileParser *parser, CXCursor variable)
{
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(variable);
    if (clang_Cursor_isNull(initializer))
        return NULL;
    SyntaxNode *node = ARENA_NEW(&parser->unit->arena, SyntaxNode, 1);
    *node = with_shape(parser, lower_node(parser, initializer), variable);
    return node;
}

static SyntaxNode lower_variable(FileParser *parser, CXCursor cursor)
{
    SyntaxNode node = {.kind = NODE_DECLARE, .symbol = cursor_symbol(parser, cursor)};
    SyntaxNode *initializer = lower_initializer(parser, cursor);
    if (node.symbol->lasting) {
        node.symbol->definition = initializer ? initializer : node.symbol->definition;
        return (SyntaxNode){.kind = NODE_BLOCK};
    }
    node.children = initializer;
    node.count = initializer != NULL;
    return node;
}

/* The `do { ... } while (0)` that makes a macro one statement is no loop. */
static SyntaxNode lower_control(FileParser *parser, CXCursor cursor, CursorRange children)
{
    SyntaxNode node = with_places(parser, (SyntaxNode){.kind = NODE_CONTROL, .bits = cursor.kind}, children);
    if (cursor.kind == CXCursor_DoStmt && syntax_is_number(&node.children[1]) && !number_is_true(&node.children[1])) {
        node.kind = NODE_BLOCK;
        node.count = 1;
    } else if (cursor.kind == CXCursor_LabelStmt || cursor.kind == CXCursor_GotoStmt) {
        CXCursor label = cursor.kind == CXCursor_GotoStmt ? clang_getCursorReferenced(cursor) : cursor;
        node.bits += (uint64_t)g_str_hash(cursor_text(parser, clang_getCursorSpelling(label))) << 16U;
    }
    return node;
}

static SyntaxNode lower_parent(FileParser *parser, CXCursor cursor, CursorRange children)
{
    switch (cursor.kind) {
    case CXCursor_UnexposedExpr:
        if (children.count == 1)
            return lower_cast(parser, cursor, children);
        if (children.count > 1 && clang_getCursorType(cursor).kind == CXType_Void)
            return settle(with_children(parser, (SyntaxNode){.kind = NODE_DESIGNATED}, children));
        break;
    case CXCursor_CStyleCastExpr:
        return lower_cast(parser, cursor, children);
    case CXCursor_ParenExpr:
        return lower_node(parser, child_at(parser, children, 0));
    case CXCursor_CompoundLiteralExpr:
        return with_shape(parser, lower_node(parser, child_at(parser, children, children.count - 1)), cursor);
    case CXCursor_InitListExpr:
        return settle(with_children(parser, (SyntaxNode){.kind = NODE_LIST}, children));
    case CXCursor_CallExpr:
        return lower_call(parser, cursor, children);
    case CXCursor_MemberRefExpr:
        return lower_member(parser, cursor, children);
    case CXCursor_ArraySubscriptExpr:
        return with_children(parser, (SyntaxNode){.kind = NODE_INDEX}, children);
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
    case CXCursor_ConditionalOperator:
        return lower_operator(parser, cursor, children);
    case CXCursor_CompoundStmt:
    case CXCursor_DeclStmt:
    case CXCursor_NullStmt:
        return with_places(parser, (SyntaxNode){.kind = NODE_BLOCK}, children);
    case CXCursor_ReturnStmt:
        return with_children(parser, (SyntaxNode){.kind = NODE_RETURN}, children);
    default:
        if (clang_isStatement(cursor.kind))
            return lower_control(parser, cursor, children);
    }
    return fold(cursor, with_children(parser, (SyntaxNode){.kind = NODE_OTHER, .bits = cursor.kind}, children));
}

SyntaxNode lower_node(FileParser *parser, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_UnaryExpr:
        return fold(cursor, (SyntaxNode){.kind = NODE_OTHER, .bits = cursor.kind});
    case CXCursor_StringLiteral:
        return lower_string(parser, cursor);
    case CXCursor_DeclRefExpr:
        return lower_reference(parser, cursor);
    case CXCursor_MemberRef:
        return (SyntaxNode){
            .kind = NODE_FIELD, .settled = true, .text = cursor_text(parser, clang_getCursorSpelling(cursor))};
    case CXCursor_VarDecl:
        return lower_variable(parser, cursor);
    default:
        break;
    }

    if (parser->depth == MOST_DEPTH) {
        Place place = cursor_place(parser, cursor);
        if (!parser->unit->failure)
            parser->unit->failure = g_strdup_printf("%s/%s:%u: error: nested more than %d deep", parser->project->path,
                                                    place.file, place.line, MOST_DEPTH);
        return (SyntaxNode){.kind = NODE_OTHER};
    }
    CursorRange children = {.first = parser->cursors->len};
    clang_visitChildren(cursor, collect, parser->cursors);
    children.count = parser->cursors->len - children.first;
    parser->depth++;
    SyntaxNode node = lower_parent(parser, cursor, children);
    parser->depth--;
    g_array_set_size(parser->cursors, children.first);
    return node;
}
