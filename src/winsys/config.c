/* Lists configs in their sorted order, and matches them against an attribute table. */
#include "winsys/config.h"

#include "render/render.h"

/* Takes the least significant choice off a number in mixed radix. */
static int take_choice(int *number, int choices)
{
    int choice = *number % choices;
    *number /= choices;
    return choice;
}

int configs_list(Config configs[MAX_CONFIGS], unsigned variety)
{
    for (int count = 0, number = 0;; number++) {
        /* From the least significant key of the sort to the most. */
        int rest = number;
        int translucent = take_choice(&rest, variety & VARY_TRANSLUCENCY ? 2 : 1);
        int srgb = take_choice(&rest, variety & VARY_SRGB ? 2 : 1);
        int depth_stencil = take_choice(&rest, 3);
        int multisampled = take_choice(&rest, 2);
        int double_buffered = variety & VARY_BUFFERING ? take_choice(&rest, 2) : 1;
        int alpha = take_choice(&rest, 2);
        if (rest)
            return count;
        if (translucent && !(alpha && double_buffered && depth_stencil == 2))
            continue;
        configs[count] = (Config){
            .id = count + 1,
            .color_bits = alpha ? 32 : 24,
            .alpha_bits = alpha ? 8 : 0,
            .depth_bits = depth_stencil >= 1 ? 24 : 0,
            .stencil_bits = depth_stencil == 2 ? 8 : 0,
            .sample_buffers = multisampled,
            .samples = multisampled ? MAX_SAMPLES : 0,
            .double_buffered = double_buffered,
            .srgb = srgb,
            .translucent = translucent,
        };
        count++;
    }
}

bool configs_compatible(const Config *a, const Config *b)
{
    return a->color_bits == b->color_bits && a->depth_bits == b->depth_bits && a->stencil_bits == b->stencil_bits &&
           a->samples == b->samples;
}

bool config_suits_most(const Config *config)
{
    return config->alpha_bits && config->stencil_bits && config->double_buffered && !config->samples && !config->srgb &&
           !config->translucent;
}

static const ConfigAttribute *find_row(const ConfigAttribute *table, int name)
{
    for (; table->name; table++)
        if (table->name == name)
            return table;
    return NULL;
}

static int row_value(const Config *config, const ConfigAttribute *row)
{
    return row->offset < 0 ? row->constant : *(const int *)((const char *)config + row->offset);
}

bool config_get(const Config *config, const ConfigAttribute *table, int name, int *value)
{
    const ConfigAttribute *row = find_row(table, name);
    if (row)
        *value = row_value(config, row);
    return row;
}

ConfigWish config_wish_default(const ConfigAttribute *table)
{
    ConfigWish wish = {.table = table};
    for (int i = 0; table[i].name; i++) {
        assert(i < MAX_CONFIG_ATTRIBUTES);
        wish.wanted[i] = table[i].wanted_by_default;
    }
    return wish;
}

bool config_wish_set(ConfigWish *wish, int name, int value)
{
    const ConfigAttribute *row = find_row(wish->table, name);
    if (row)
        wish->wanted[row - wish->table] = value;
    return row;
}

bool config_satisfies(const Config *config, const ConfigWish *wish)
{
    bool satisfied = true;
    for (int i = 0; wish->table[i].name; i++) {
        int wanted = wish->wanted[i], value = row_value(config, &wish->table[i]);
        if (wanted == DONT_CARE)
            continue;
        switch (wish->table[i].match) {
        case MATCH_AT_LEAST: satisfied &= value >= wanted; break;
        case MATCH_EXACT: satisfied &= value == wanted; break;
        case MATCH_MASK: satisfied &= (value & wanted) == wanted; break;
        case MATCH_ALONE: return value == wanted;
        case MATCH_IGNORED: break;
        }
    }
    return satisfied;
}
