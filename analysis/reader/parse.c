#include "analysis/reader/parse.h"

#include "analysis/reader/lower.h"
#include "common/util/shortage.h"

#include <errno.h>
#include <string.h>

static enum CXChildVisitResult find_body(CXCursor cursor, CXCursor parent, CXClientData body)
{
    (void)parent;
    if (cursor.kind == CXCursor_CompoundStmt)
        *(CXCursor *)body = cursor;
    return CXChildVisit_Continue;
}

static const char *pass_of(Arena *arena, const char *name)
{
    const char *ending = g_strrstr(name, "_part_"), *number = ending ? ending + strlen("_part_") : "";
    bool continues = *number && !number[strspn(number, "0123456789")];
    return continues ? arena_strndup(arena, name, (size_t)(ending - name)) : name;
}

static void define_function(FileParser *parser, CXCursor cursor, Place place)
{
    Arena *arena = &parser->unit->arena;
    SyntaxSymbol *symbol = cursor_symbol(parser, cursor);
    symbol->function = ARENA_NEW(arena, SourceFunction, 1);
    *symbol->function = (SourceFunction){.name = symbol->name, .pass = pass_of(arena, symbol->name), .place = place};

    int count = clang_Cursor_getNumArguments(cursor);
    symbol->parameter_count = (uint32_t)MAX(count, 0);
    symbol->parameters = ARENA_NEW(arena, SyntaxSymbol *, symbol->parameter_count);
    for (uint32_t i = 0; i < symbol->parameter_count; i++)
        symbol->parameters[i] = cursor_symbol(parser, clang_Cursor_getArgument(cursor, i));

    CXCursor body = clang_getNullCursor();
    clang_visitChildren(cursor, find_body, &body);
    symbol->definition = ARENA_NEW(arena, SyntaxNode, 1);
    *symbol->definition = lower_node(parser, body);
}

static enum CXChildVisitResult visit_definition(CXCursor cursor, CXCursor parent, CXClientData user)
{
    (void)parent;
    FileParser *parser = user;
    bool is_function = cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor);
    bool is_variable =
        cursor.kind == CXCursor_VarDecl && !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor));
    if (!(is_function || is_variable) || clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    Place place = cursor_place(parser, cursor);
    if (g_str_has_prefix(place.file, "harness/"))
        return CXChildVisit_Continue;

    parser->definition = cursor;
    parser->definition_text = NULL;
    if (is_function)
        define_function(parser, cursor, place);
    else
        cursor_symbol(parser, cursor)->definition = lower_initializer(parser, cursor);
    return CXChildVisit_Continue;
}

static void find_failure(FileParser *parser)
{
    unsigned count = clang_getNumDiagnostics(parser->translation);
    for (unsigned i = 0; i < count && !parser->unit->failure; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parser->translation, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            CXFile file = NULL;
            unsigned line = 0, column = 0;
            clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, &column, NULL);
            const char *name = cursor_file_name(parser, clang_getFileName(file));
            g_autofree char *path = name[0] == '/' ? g_strdup(name) : project_file(parser->project, name);
            parser->unit->failure = g_strdup_printf("%s:%u:%u: error: %s", path, line, column,
                                                    cursor_text(parser, clang_getDiagnosticSpelling(diagnostic)));
        }
        clang_disposeDiagnostic(diagnostic);
    }
}

/* Making the first index sets up state for the whole process, and is not safe from two threads. */
static CXIndex create_index(void)
{
    static GMutex lock;
    g_mutex_lock(&lock);
    CXIndex index = clang_createIndex(0, 0);
    g_mutex_unlock(&lock);
    return index;
}

void parse_file(ParsedFile *unit, const Project *project)
{
    g_autofree char *root = g_canonicalize_filename(project->path, NULL);
    g_autofree char *path = g_build_filename(root, unit->file, NULL);
    g_autofree char *sources = g_strdup_printf("-I%s/src", root);
    g_autofree char *harness = g_strdup_printf("-I%s/harness", root);
    g_autofree char *backend = g_strdup_printf("-I%s/harness/%s", root, project->api->name);
    const char *const arguments[] = {
        "-std=gnu11",      "-DFRAME2C_READER",    "-Wno-everything", "-Werror=implicit-function-declaration",
        "-ferror-limit=1", "-fno-spell-checking", sources,           harness,
        backend,
    };

    unit->symbols = g_ptr_array_new();
    CXIndex index = create_index();
    FileParser parser = {
        .unit = unit,
        .project = project,
        .symbols = cursor_new_symbols(),
        .cursors = g_array_new(false, false, sizeof(CXCursor)),
    };
    if (clang_parseTranslationUnit2(index, path, arguments, COUNT_OF(arguments), NULL, 0, CXTranslationUnit_None,
                                    &parser.translation) != CXError_Success) {
        /* libclang reports a failed allocation as it does any crash. */
        if (shortage_memory_is_tight())
            shortage_exit();
        unit->failure = g_strdup_printf("%s/%s: error: libclang cannot read the file", project->path, unit->file);
    } else {
        find_failure(&parser);
        if (unit->failure && strstr(unit->failure, g_strerror(ENOMEM)))
            shortage_exit();
        if (!unit->failure)
            clang_visitChildren(clang_getTranslationUnitCursor(parser.translation), visit_definition, &parser);
        clang_disposeTranslationUnit(parser.translation);
    }
    g_array_unref(parser.cursors);
    g_hash_table_unref(parser.symbols);
    clang_disposeIndex(index);
}

void parse_finish(ParsedFile *unit)
{
    g_clear_pointer(&unit->symbols, g_ptr_array_unref);
    g_clear_pointer(&unit->failure, g_free);
}
