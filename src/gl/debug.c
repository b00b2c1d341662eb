/* Errors, and the messages of KHR_debug. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl/call.h"
#include "gl/strings.h"

void debug_init(Context *ctx)
{
    const char *setting = getenv("CLIPSPACE_DEBUG");
    ctx->debug.prints_errors = setting && *setting && strcmp(setting, "0") != 0;
    ctx->debug.output = ctx->flags & GL_CONTEXT_FLAG_DEBUG_BIT;
    ctx->debug.depth = 1;
}

void debug_free(Context *ctx)
{
    for (GLint i = 0; i < ctx->debug.depth; i++) {
        free(ctx->debug.groups[i].message.text);
        free(ctx->debug.groups[i].rules);
    }
    for (GLint i = 0; i < ctx->debug.logged; i++)
        free(ctx->debug.log[i].text);
}

static bool field_matches(GLenum filter, GLenum value)
{
    return filter == GL_DONT_CARE || filter == value;
}

static bool rule_matches(const DebugRule *rule, MessageKind kind)
{
    return field_matches(rule->kind.source, kind.source) && field_matches(rule->kind.type, kind.type) &&
           field_matches(rule->kind.severity, kind.severity) && (!rule->has_id || rule->kind.id == kind.id);
}

static bool is_wanted(const DebugState *debug, MessageKind kind)
{
    const DebugGroup *group = &debug->groups[debug->depth - 1];
    for (size_t i = group->rule_count; i--;)
        if (rule_matches(&group->rules[i], kind))
            return group->rules[i].enabled;
    return kind.severity != GL_DEBUG_SEVERITY_LOW;
}

void debug_report(Context *ctx, MessageKind kind, const char *text)
{
    DebugState *debug = &ctx->debug;
    if (!debug->output || !is_wanted(debug, kind))
        return;
    if (debug->callback) {
        debug->callback(kind.source, kind.type, kind.id, kind.severity, (GLsizei)strlen(text), text, debug->user);
    } else if (debug->logged < MAX_DEBUG_LOGGED_MESSAGES) {
        debug->log[debug->logged] = (Message){kind, strdup(text)};
        debug->logged += debug->log[debug->logged].text != NULL;
    }
}

void debug_report_log(Context *ctx, GLuint name, const char *log)
{
    if (ctx->debug.prints_errors)
        (void)fprintf(stderr, "clipspace: %s(%u) failed:\n%s", call_infos[atomic_load(&ctx->call)].name, name, log);
    OBSERVE(ctx, failure, name, log, false);
    char *text = strndup(log, MAX_DEBUG_MESSAGE_LENGTH - 1);
    MessageKind kind = {GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR, GL_DEBUG_SEVERITY_HIGH, name};
    if (text)
        debug_report(ctx, kind, text);
    free(text);
}

void context_error(Context *ctx, GLenum error, const char *format, ...)
{
    if (!ctx->error)
        ctx->error = error;
    if (!ctx->debug.output && !ctx->debug.prints_errors && !ctx->explainer)
        return;
    char text[512];
    int length = snprintf(text, sizeof text, "%s in %s: ", enum_name(error), call_infos[atomic_load(&ctx->call)].name);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
    if (ctx->debug.prints_errors)
        (void)fprintf(stderr, "clipspace: %s\n", text);
    if (ctx->explainer)
        explain_error(ctx->explainer, text);
    debug_report(ctx, (MessageKind){GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DEBUG_SEVERITY_HIGH, error}, text);
}

GLenum gl_get_error(Context *ctx)
{
    context_notice_failures(ctx);
    GLenum error = ctx->error;
    ctx->error = GL_NO_ERROR;
    return error;
}

static bool is_source(GLenum source)
{
    return source >= GL_DEBUG_SOURCE_API && source <= GL_DEBUG_SOURCE_OTHER;
}

static bool is_type(GLenum type)
{
    return (type >= GL_DEBUG_TYPE_ERROR && type <= GL_DEBUG_TYPE_OTHER) ||
           (type >= GL_DEBUG_TYPE_MARKER && type <= GL_DEBUG_TYPE_POP_GROUP);
}

static bool is_severity(GLenum severity)
{
    return (severity >= GL_DEBUG_SEVERITY_HIGH && severity <= GL_DEBUG_SEVERITY_LOW) ||
           severity == GL_DEBUG_SEVERITY_NOTIFICATION;
}

/* Drops the rules that the new one overrides, so that the list stays as short as what it says. There is room. */
static void add_rule(DebugGroup *group, DebugRule rule)
{
    size_t kept = 0;
    for (size_t i = 0; i < group->rule_count; i++)
        if (!rule_matches(&rule, group->rules[i].kind) || (rule.has_id && !group->rules[i].has_id))
            group->rules[kept++] = group->rules[i];
    group->rules[kept] = rule;
    group->rule_count = kept + 1;
}

void gl_debug_message_control(Context *ctx, GLenum source, GLenum type, GLenum severity, GLsizei count,
                              const GLuint *ids, GLboolean enabled)
{
    REQUIRE(ctx, source == GL_DONT_CARE || is_source(source), GL_INVALID_ENUM, "unknown source %s", enum_name(source));
    REQUIRE(ctx, type == GL_DONT_CARE || is_type(type), GL_INVALID_ENUM, "unknown type %s", enum_name(type));
    REQUIRE(ctx, severity == GL_DONT_CARE || is_severity(severity), GL_INVALID_ENUM, "unknown severity %s",
            enum_name(severity));
    REQUIRE(ctx, count >= 0, GL_INVALID_VALUE, "the count is negative");
    REQUIRE(ctx, !count || (source != GL_DONT_CARE && type != GL_DONT_CARE && severity == GL_DONT_CARE),
            GL_INVALID_OPERATION, "ids need one source, one type, and GL_DONT_CARE as the severity");

    DebugGroup *group = &ctx->debug.groups[ctx->debug.depth - 1];
    DebugRule *rules = reallocarray(group->rules, group->rule_count + count + 1, sizeof *rules);
    REQUIRE_MEMORY(ctx, rules);
    group->rules = rules;
    if (!count)
        add_rule(group, (DebugRule){{source, type, severity, 0}, false, enabled});
    for (GLsizei i = 0; ids && i < count; i++)
        add_rule(group, (DebugRule){{source, type, severity, ids[i]}, true, enabled});
}

/* A copy of a message from the program, or NULL after an error. */
static char *take_message(Context *ctx, GLenum source, GLsizei length, const GLchar *text)
{
    REQUIRE_OR(NULL, ctx, source == GL_DEBUG_SOURCE_APPLICATION || source == GL_DEBUG_SOURCE_THIRD_PARTY,
               GL_INVALID_ENUM, "the source must be the application or a third party");
    return take_string(ctx, text ? text : "", length, MAX_DEBUG_MESSAGE_LENGTH);
}

void gl_debug_message_insert(Context *ctx, GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                             const GLchar *buf)
{
    REQUIRE(ctx, is_type(type), GL_INVALID_ENUM, "unknown type %s", enum_name(type));
    REQUIRE(ctx, is_severity(severity), GL_INVALID_ENUM, "unknown severity %s", enum_name(severity));
    char *text = take_message(ctx, source, length, buf);
    if (text)
        debug_report(ctx, (MessageKind){source, type, severity, id}, text);
    free(text);
}

void gl_debug_message_callback(Context *ctx, GLDEBUGPROC callback, const void *userParam)
{
    ctx->debug.callback = callback;
    ctx->debug.user = userParam;
}

GLuint gl_get_debug_message_log(Context *ctx, GLuint count, GLsizei bufSize, GLenum *sources, GLenum *types,
                                GLuint *ids, GLenum *severities, GLsizei *lengths, GLchar *messageLog)
{
    REQUIRE_OR(0, ctx, bufSize >= 0 || !messageLog, GL_INVALID_VALUE, "the size is negative");
    DebugState *debug = &ctx->debug;
    GLuint taken = 0;
    for (GLsizei used = 0; taken < MIN(count, (GLuint)debug->logged); taken++) {
        Message *message = &debug->log[taken];
        GLsizei size = (GLsizei)strlen(message->text) + 1;
        if (messageLog && size > bufSize - used)
            break;
        if (messageLog)
            memcpy(messageLog + used, message->text, size);
        used += size;
        GLuint *const columns[] = {sources, types, ids, severities, (GLuint *)lengths};
        const GLuint values[] = {message->kind.source, message->kind.type, message->kind.id, message->kind.severity,
                                 size};
        for (size_t i = 0; i < COUNT(columns); i++)
            if (columns[i])
                columns[i][taken] = values[i];
        free(message->text);
    }
    debug->logged -= (GLint)taken;
    memmove(debug->log, debug->log + taken, debug->logged * sizeof(Message));
    return taken;
}

void gl_push_debug_group(Context *ctx, GLenum source, GLuint id, GLsizei length, const GLchar *message)
{
    DebugState *debug = &ctx->debug;
    REQUIRE(ctx, debug->depth < MAX_DEBUG_GROUP_DEPTH, GL_STACK_OVERFLOW, "too many debug groups are open");
    char *text = take_message(ctx, source, length, message);
    if (!text)
        return;
    const DebugGroup *outer = &debug->groups[debug->depth - 1];
    DebugRule *rules = calloc(outer->rule_count + 1, sizeof *rules);
    if (!rules)
        free(text);
    REQUIRE_MEMORY(ctx, rules);
    for (size_t i = 0; i < outer->rule_count; i++)
        rules[i] = outer->rules[i];
    MessageKind kind = {source, GL_DEBUG_TYPE_PUSH_GROUP, GL_DEBUG_SEVERITY_NOTIFICATION, id};
    debug->groups[debug->depth++] = (DebugGroup){{kind, text}, rules, outer->rule_count};
    debug_report(ctx, kind, text);
}

void gl_pop_debug_group(Context *ctx)
{
    REQUIRE(ctx, ctx->debug.depth > 1, GL_STACK_UNDERFLOW, "no debug group is open");
    DebugGroup group = ctx->debug.groups[--ctx->debug.depth];
    group.message.kind.type = GL_DEBUG_TYPE_POP_GROUP;
    debug_report(ctx, group.message.kind, group.message.text);
    free(group.message.text);
    free(group.rules);
}

static void *locate_next_length(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)name, (void)index;
    scratch->ints[0] = ctx->debug.logged ? (GLint)strlen(ctx->debug.log[0].text) + 1 : 0;
    return scratch->ints;
}

static const StateRow rows[] = {
    {GL_DEBUG_OUTPUT, FIELD(STATE_SWITCH, 1, API_ANY, debug.output)},
    {GL_DEBUG_OUTPUT_SYNCHRONOUS, FIELD(STATE_SWITCH, 1, API_ANY, debug.synchronous)},
    {GL_DEBUG_CALLBACK_FUNCTION, FIELD(STATE_POINTER, 1, API_ANY, debug.callback)},
    {GL_DEBUG_CALLBACK_USER_PARAM, FIELD(STATE_POINTER, 1, API_ANY, debug.user)},
    {GL_DEBUG_GROUP_STACK_DEPTH, FIELD(STATE_INT, 1, API_ANY, debug.depth)},
    {GL_DEBUG_LOGGED_MESSAGES, FIELD(STATE_INT, 1, API_ANY, debug.logged)},
    {GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH, LOCATED(STATE_INT, 1, API_ANY, locate_next_length)},
};

STATE_TABLE(debug_state_table, rows);
