/* GL 3.3 sections 2.14, 2.15, 2.17, 4.1.6 and 5.1. */
#include "base/clock.h"
#include "gl/context.h"

/* COUNTER_COUNT after an error. */
static Counter require_counter(Context *ctx, GLenum target)
{
    static const struct {
        GLenum target;
        uint8_t counter, apis;
    } targets[] = {
        {GL_SAMPLES_PASSED, COUNTER_SAMPLES, API_DESKTOP},
        {GL_ANY_SAMPLES_PASSED, COUNTER_SAMPLES, API_ANY},
        {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, COUNTER_SAMPLES, API_ES},
        {GL_PRIMITIVES_GENERATED, COUNTER_GENERATED, API_DESKTOP},
        {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, COUNTER_WRITTEN, API_ANY},
        {GL_TIME_ELAPSED, COUNTER_TIME, API_DESKTOP},
    };
    for (size_t i = 0; i < COUNT(targets); i++)
        if (targets[i].target == target && targets[i].apis & ctx->api)
            return targets[i].counter;
    context_error(ctx, GL_INVALID_ENUM, "%s is not a query target", enum_name(target));
    return COUNTER_COUNT;
}

static bool is_boolean(GLenum target)
{
    return target == GL_ANY_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE;
}

static uint64_t read_total(Context *ctx, Counter counter)
{
    context_finish(ctx);
    if (counter == COUNTER_TIME)
        return nanoseconds();
    RenderCounts counts = renderer_counts(ctx->renderer);
    return counter == COUNTER_GENERATED ? counts.primitives_generated : counts.primitives_written;
}

/* Afterwards no recorded draw points to the query. */
static void settle(Context *ctx, const Query *query)
{
    if (ctx->finishes < query->final_at)
        context_finish(ctx);
}

void gl_gen_queries(Context *ctx, GLsizei n, GLuint *ids)
{
    names_generate(ctx, &ctx->queries.names, n, ids);
}

GLboolean gl_is_query(Context *ctx, GLuint id)
{
    return names_find(&ctx->queries.names, id) != NULL;
}

static void retire(Context *ctx, Object *object)
{
    const Query *query = (Query *)object;
    if (query->active)
        gl_end_query(ctx, query->target);
    settle(ctx, query);
}

void gl_delete_queries(Context *ctx, GLsizei n, const GLuint *ids)
{
    names_delete(ctx, &ctx->queries.names, n, ids, retire);
}

void queries_free(Context *ctx)
{
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        object_release(ctx->queries.active[counter]);
    object_release(ctx->queries.condition);
    names_free(&ctx->queries.names);
}

/* The query, made if need be, if it is free to take a new result for the target. */
static Query *require_idle(Context *ctx, GLuint name, GLenum target)
{
    NameTable *names = &ctx->queries.names;
    Query *query = names_find(names, name);
    if (!query) {
        query = names_adopt(ctx, names, name, ctx->api == API_COMPAT && target != GL_TIMESTAMP, sizeof *query, NULL);
        if (!query)
            return NULL;
        query->target = target;
    }
    REQUIRE_OR(NULL, ctx, query->target == target, GL_INVALID_OPERATION, "query %u is for %s", name,
               enum_name(query->target));
    REQUIRE_OR(NULL, ctx, !query->active, GL_INVALID_OPERATION, "query %u is active", name);
    REQUIRE_OR(NULL, ctx, query != ctx->queries.condition, GL_INVALID_OPERATION, "rendering is conditional on query %u",
               name);
    return query;
}

void gl_begin_query(Context *ctx, GLenum target, GLuint id)
{
    Counter counter = require_counter(ctx, target);
    if (counter == COUNTER_COUNT)
        return;
    REQUIRE(ctx, !ctx->queries.active[counter], GL_INVALID_OPERATION, "a query of this kind is active already");
    Query *query = require_idle(ctx, id, target);
    if (!query)
        return;
    settle(ctx, query);
    query->active = true;
    query->count = 0;
    if (counter != COUNTER_SAMPLES)
        query->start = read_total(ctx, counter);
    ctx->queries.active[counter] = object_retain(query);
    ctx->dirty |= DIRTY_RULES;
}

static Query *active_query(const Context *ctx, Counter counter, GLenum target)
{
    Query *query = ctx->queries.active[counter];
    return query && query->target == target ? query : NULL;
}

void gl_end_query(Context *ctx, GLenum target)
{
    Counter counter = require_counter(ctx, target);
    if (counter == COUNTER_COUNT)
        return;
    Query *query = active_query(ctx, counter, target);
    REQUIRE(ctx, query, GL_INVALID_OPERATION, "no query of %s is active", enum_name(target));
    if (counter == COUNTER_SAMPLES)
        query->final_at = ctx->finishes + 1;
    else
        query->count = read_total(ctx, counter) - query->start;
    query->active = false;
    OBJECT_BIND(ctx->queries.active[counter], NULL);
    ctx->dirty |= DIRTY_RULES;
}

void gl_query_counter(Context *ctx, GLuint id, GLenum target)
{
    REQUIRE(ctx, target == GL_TIMESTAMP, GL_INVALID_ENUM, "the target must be GL_TIMESTAMP");
    Query *query = require_idle(ctx, id, target);
    if (query)
        query->count = read_total(ctx, COUNTER_TIME);
}

void gl_get_queryiv(Context *ctx, GLenum target, GLenum pname, GLint *params)
{
    Counter counter = target == GL_TIMESTAMP && !is_es(ctx) ? COUNTER_TIME : require_counter(ctx, target);
    if (counter == COUNTER_COUNT)
        return;
    REQUIRE(ctx, pname == GL_CURRENT_QUERY || (pname == GL_QUERY_COUNTER_BITS && !is_es(ctx)), GL_INVALID_ENUM,
            "%s is not a parameter of a query target", enum_name(pname));
    GLuint bits = is_boolean(target) ? 1 : 64;
    state_return(pname == GL_CURRENT_QUERY ? object_name(active_query(ctx, counter, target)) : bits, GL_INT, params);
}

void query_get_object(Context *ctx, GLuint name, GLenum parameter, GLenum type, void *value)
{
    const Query *query = names_find(&ctx->queries.names, name);
    REQUIRE(ctx, query, GL_INVALID_OPERATION, "there is no query named %u", name);
    REQUIRE(ctx, !query->active, GL_INVALID_OPERATION, "query %u is active", name);
    REQUIRE(ctx, parameter == GL_QUERY_RESULT || parameter == GL_QUERY_RESULT_AVAILABLE, GL_INVALID_ENUM,
            "%s is not a parameter of a query", enum_name(parameter));
    settle(ctx, query);
    GLint64 result = is_boolean(query->target) ? query->count != 0 : (GLint64)query->count;
    state_return(parameter == GL_QUERY_RESULT ? result : GL_TRUE, type, value);
}

void gl_begin_conditional_render(Context *ctx, GLuint id, GLenum mode)
{
    Query *query = names_find(&ctx->queries.names, id);
    REQUIRE(ctx, !ctx->queries.condition, GL_INVALID_OPERATION, "rendering is conditional already");
    REQUIRE(ctx, query, GL_INVALID_VALUE, "there is no query named %u", id);
    REQUIRE(ctx, mode >= GL_QUERY_WAIT && mode <= GL_QUERY_BY_REGION_NO_WAIT, GL_INVALID_ENUM,
            "%s is not a way to wait", enum_name(mode));
    REQUIRE(ctx, (query->target == GL_SAMPLES_PASSED || is_boolean(query->target)) && !query->active,
            GL_INVALID_OPERATION, "query %u is not a finished occlusion query", id);
    settle(ctx, query);
    ctx->queries.condition = object_retain(query);
    ctx->dirty |= DIRTY_RULES;
}

void gl_end_conditional_render(Context *ctx)
{
    REQUIRE(ctx, ctx->queries.condition, GL_INVALID_OPERATION, "rendering is not conditional");
    OBJECT_BIND(ctx->queries.condition, NULL);
    ctx->dirty |= DIRTY_RULES;
}

bool condition_allows_rendering(Context *ctx)
{
    return !ctx->queries.condition || ctx->queries.condition->count;
}

static void *locate_timestamp(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)ctx, (void)name, (void)index;
    scratch->longs[0] = (GLint64)nanoseconds();
    return scratch->longs;
}

static const StateRow rows[] = {
    {GL_TIMESTAMP, LOCATED(STATE_INT64, 1, API_DESKTOP, locate_timestamp)},
};

STATE_TABLE(query_state_table, rows);
