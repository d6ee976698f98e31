/* Orders up to 10 get a kernel each, which keeps a matrix in one item's registers. Larger ones are
   spread over several items. Order 0 stands for the slow kernel that takes any order up to 32 with
   one item, for the host and for devices with small work-groups. */
#ifndef VCLCHECK_CHOLESKY_SIZES
#define VCLCHECK_CHOLESKY_SIZES

#define LARGEST_UNROLLED_ORDER 10
#define LARGEST_ORDER 32
#define CAPACITY (Order > 0 ? Order : LARGEST_ORDER)
#define ORDER_OR(n) (Order > 0 ? Order : (n))

/* Items per work group, where the device allows it: they take up to 32 KiB of local memory. The
   pitches spread the matrices over the memory banks. */
#define PREFERRED_GROUP_SIZE (Order > LARGEST_UNROLLED_ORDER ? 128 : Order > 7 ? 32 : 64)
#define TILE_ENTRIES (Order > 0 ? Order * Order : 1)
#define TILE_PITCH (TILE_ENTRIES | 1)
#define ROW_PITCH (Order + 2)
/* Of a group's matrices, where each has more than Order / 2 columns. */
#define MOST_MEMBERS (GROUP_SIZE / (Order / 2 + 1) + 1)

/* Index of an entry in the lower triangle, stored row by row. */
#define PACKED(i, j) ((i) * ((i) + 1) / 2 + (j))
#define PACKED_SYMMETRIC(i, j) ((i) >= (j) ? PACKED(i, j) : PACKED(j, i))

#endif
