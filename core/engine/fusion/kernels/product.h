// Part of kernels.cpp, which includes it once for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr std::int64_t tileRows = 6;
constexpr std::int64_t tileVectors = hasManyRegisters ? 4 : 2;
constexpr std::int64_t panelWidth = tileVectors * lanes;

constexpr std::int64_t cacheLine = 16;

/// Memory to fetch a line at a time while the arithmetic keeps the processor busy.
class Lookahead {
public:
    explicit Lookahead(const std::array<std::span<const float>, 2>& spans) : m_spans(spans) {}

    /// Where the next `lines` begin; null once all has been fetched.
    const float* take(std::int64_t lines) {
        std::span<const float>& span = m_spans[m_spans[0].empty() ? 1 : 0];
        const float* const first = span.empty() ? nullptr : span.data();
        span = span.subspan(std::min<std::size_t>(span.size(), lines * cacheLine));
        return first;
    }

private:
    std::array<std::span<const float>, 2> m_spans;
};

/// One tile of C, summed in registers. `b` points at the tile's first column.
template <int Rows, int Vectors, bool Ragged>
void multiplyTile(const Product& product, std::int64_t row, std::int64_t column, const float* b, std::int64_t bStride,
                  const float* ahead) {
    const std::int64_t last = Ragged ? (product.columns - column) % lanes : lanes;
    const auto lastLanes = hn::FirstN(floats, last);
    Vector sums[Rows][Vectors];
    const float* a[Rows];
#pragma GCC unroll 8
    for (int r = 0; r < Rows; ++r) {
        a[r] = product.a + product.aRows[row + r];
#pragma GCC unroll 8
        for (int v = 0; v < Vectors; ++v)
            sums[r][v] = all(0);
    }
    const std::int64_t step = product.step;
    const std::int64_t aheadStep = ahead ? cacheLine : 0;
    ahead = ahead ? ahead : b;
    for (std::int64_t at : product.segments) {
        for (std::int64_t left = product.depth; left > 0; --left, at += step, b += bStride) {
            if constexpr (Vectors == tileVectors) {
                __builtin_prefetch(ahead, 0, 2);
                ahead += aheadStep;
            }
            Vector factors[Vectors];
#pragma GCC unroll 8
            for (int v = 0; v < Vectors; ++v)
                factors[v] =
                    Ragged && v == Vectors - 1 ? hn::MaskedLoad(lastLanes, floats, b + v * lanes) : load(b + v * lanes);
#pragma GCC unroll 8
            for (int r = 0; r < Rows; ++r) {
                const Vector value = all(a[r][at]);
#pragma GCC unroll 8
                for (int v = 0; v < Vectors; ++v)
                    sums[r][v] = hn::MulAdd(value, factors[v], sums[r][v]);
            }
        }
    }
    const Epilogue epilogue = product.epilogue;
    float* const c = product.c;
#pragma GCC unroll 8
    for (int r = 0; r < Rows; ++r) {
        const std::int64_t start = product.cRows[row + r] + column;
#pragma GCC unroll 8
        for (int v = 0; v < Vectors; ++v)
            finishInto(sums[r][v], epilogue, c, start + v * lanes, column + v * lanes, v == Vectors - 1 ? last : lanes);
    }
}

template <std::size_t... Index>
constexpr auto listTiles(std::index_sequence<Index...>) {
    return std::array{
        &multiplyTile<Index % tileRows + 1, Index / tileRows % tileVectors + 1, Index >= tileRows * tileVectors>...};
}

/// Parts the even lanes from the odd ones. Doing that once for each bit of a lane's number transposes the square.
HWY_INLINE void transposeSquare(Vector (&square)[lanes]) {
#pragma GCC unroll 4
    for (std::int64_t round = 1; round < lanes; round *= 2) {
        Vector next[lanes];
#pragma GCC unroll 8
        for (std::int64_t i = 0; i < lanes / 2; ++i) {
            next[i] = hn::ConcatEven(floats, square[2 * i + 1], square[2 * i]);
            next[i + lanes / 2] = hn::ConcatOdd(floats, square[2 * i + 1], square[2 * i]);
        }
#pragma GCC unroll 16
        for (std::int64_t i = 0; i < lanes; ++i)
            square[i] = next[i];
    }
}

void transpose(const float* from, std::int64_t fromStride, std::int64_t rows, std::int64_t columns, float* to,
               std::int64_t toStride) {
    for (std::int64_t row = 0; row < rows; row += lanes) {
        for (std::int64_t column = 0; column < columns; column += lanes) {
            Vector square[lanes];
#pragma GCC unroll 16
            for (std::int64_t i = 0; i < lanes; ++i)
                square[i] = load(from + std::min(row + i, rows - 1) * fromStride + column, columns - column);
            transposeSquare(square);
#pragma GCC unroll 16
            for (std::int64_t i = 0; i < lanes; ++i)
                if (column + i < columns)
                    store(square[i], to + (column + i) * toStride + row, rows - row);
        }
    }
}

enum class Packing { None, Copied, Transposed };

// A block of A stays in the second-level cache, and a panel of B in the first.
constexpr std::int64_t blockRows = 48 * tileRows;
constexpr std::int64_t blockDepth = 128;

void multiplyBlock(const Product& product, std::int64_t firstRow, Packing packing, Lookahead& lookahead) {
    static constexpr auto tiles = listTiles(std::make_index_sequence<2 * tileRows * tileVectors>());
    const std::int64_t endRow = std::min(product.rows, firstRow + blockRows);
    const bool isPacked = packing != Packing::None;
    HWY_ALIGN float panel[blockDepth * panelWidth];
    for (std::int64_t column = 0; column < product.columns; column += panelWidth) {
        const std::int64_t width = std::min(panelWidth, product.columns - column);
        const std::int64_t vectors = (width + lanes - 1) / lanes;
        const auto* const ofThisWidth = &tiles[((width % lanes != 0 ? tileVectors : 0) + vectors - 1) * tileRows];
        const float* const b = product.b + column;
        if (packing == Packing::Transposed)
            transpose(product.b + column * product.bStride, product.bStride, width, product.depth, panel, panelWidth);
        for (std::int64_t k = 0; packing == Packing::Copied && k < product.depth; ++k)
            for (std::int64_t at = 0; at < width; at += lanes)
                store(load(b + k * product.bStride + at, width - at), panel + k * panelWidth + at);
        for (std::int64_t row = firstRow; row < endRow; row += tileRows)
            ofThisWidth[std::min(tileRows, endRow - row) - 1](product, row, column, isPacked ? panel : b,
                                                              isPacked ? panelWidth : product.bStride,
                                                              lookahead.take(product.depth));
    }
}

void multiplyInBlocks(const Product& whole, Packing packing) {
    constexpr std::array<std::int64_t, 1> oneSegment{0};
    Product block = whole;
    block.segments = oneSegment;
    Lookahead lookahead(whole.upcoming);
    for (std::int64_t row = 0; row < whole.rows; row += blockRows) {
        for (std::int64_t first = 0; first < whole.depth; first += blockDepth) {
            block.depth = std::min(blockDepth, whole.depth - first);
            block.a = whole.a + first * whole.step;
            block.b = whole.b + first * (packing == Packing::Transposed ? 1 : whole.bStride);
            block.epilogue = first + blockDepth >= whole.depth ? whole.epilogue : Epilogue();
            block.epilogue.accumulate = whole.epilogue.accumulate || first > 0;
            if (const std::int64_t left = whole.depth - first - blockDepth;
                left > 0 && packing == Packing::Copied && whole.upcoming[0].empty())
                lookahead = Lookahead(
                    {std::span(block.b + blockDepth * whole.bStride, std::min(left, blockDepth) * whole.bStride)});
            multiplyBlock(block, row, packing, lookahead);
        }
    }
}

void multiply(const Product& product) {
    const bool worthPacking = product.rows >= 5 * tileRows && product.bStride > 2 * panelWidth;
    if (product.segments.empty())
        return multiplyInBlocks(product, worthPacking ? Packing::Copied : Packing::None);
    Lookahead nothing({});
    for (std::int64_t row = 0; row < product.rows; row += blockRows)
        multiplyBlock(product, row, Packing::None, nothing);
}

/// As many dot products as a vector has lanes, `Columns` of them in each row. Past an edge they repeat the last.
template <int Columns>
void dotTile(const Product& product, std::int64_t row, std::int64_t column) {
    constexpr int rows = lanes / Columns;
    const float* a[rows];
    const float* b[Columns];
    Vector sums[lanes];
#pragma GCC unroll 16
    for (int i = 0; i < lanes; ++i) {
        a[i / Columns] = product.a + std::min(row + i / Columns, product.rows - 1) * product.aRows.stride;
        b[i % Columns] = product.b + std::min(column + i % Columns, product.columns - 1) * product.bStride;
        sums[i] = all(0);
    }
    const std::int64_t depth = product.depth;
    std::int64_t k = 0;
    for (; k + lanes <= depth; k += lanes)
#pragma GCC unroll 16
        for (int i = 0; i < lanes; ++i)
            sums[i] = hn::MulAdd(load(a[i / Columns] + k), load(b[i % Columns] + k), sums[i]);
    if (k < depth)
#pragma GCC unroll 16
        for (int i = 0; i < lanes; ++i)
            sums[i] = hn::MulAdd(load(a[i / Columns] + k, depth - k), load(b[i % Columns] + k, depth - k), sums[i]);
    // Adding neighbours halves the number of vectors each time, until one holds every sum in order.
#pragma GCC unroll 4
    for (int count = lanes / 2; count > 0; count /= 2)
#pragma GCC unroll 8
        for (std::int64_t i = 0; i < count; ++i)
            sums[i] = hn::ConcatEven(floats, sums[2 * i + 1], sums[2 * i]) +
                      hn::ConcatOdd(floats, sums[2 * i + 1], sums[2 * i]);
    HWY_ALIGN float totals[lanes];
    store(sums[0], totals);
    const Epilogue epilogue = product.epilogue;
    for (std::int64_t r = 0; r < std::min<std::int64_t>(rows, product.rows - row); ++r) {
        for (std::int64_t j = 0; j < std::min<std::int64_t>(Columns, product.columns - column); ++j) {
            const std::int64_t at = (row + r) * product.cRows.stride + column + j;
            product.c[at] = totals[r * Columns + j] + (epilogue.accumulate ? product.c[at] : 0);
        }
    }
}

void multiplyTransposed(const Product& product) {
    if (product.rows >= 4 * tileRows && product.columns >= lanes)
        return multiplyInBlocks(product, Packing::Transposed);
    constexpr std::int64_t blockColumns = 64;
    const std::int64_t across = product.columns == 1 ? 1 : product.rows == 1 ? lanes : 4;
    const auto tile = across == 1 ? dotTile<1> : across == 4 ? dotTile<4> : dotTile<lanes>;
    for (std::int64_t block = 0; block < product.columns; block += blockColumns)
        for (std::int64_t row = 0; row < product.rows; row += lanes / across)
            for (std::int64_t column = block; column < std::min(product.columns, block + blockColumns);
                 column += across)
                tile(product, row, column);
    Epilogue rest = product.epilogue;
    rest.accumulate = false;
    if (product.columns == 1 && product.cRows.stride == 1 && !rest.rectify && !rest.gate) {
        for (std::int64_t row = 0; rest.bias && row < product.rows; ++row)
            product.c[row] += *rest.bias;
    } else if (rest.bias || rest.rectify || rest.gate) {
        for (std::int64_t row = 0; row < product.rows; ++row)
            for (std::int64_t column = 0, at = row * product.cRows.stride; column < product.columns;
                 column += lanes, at += lanes)
                finishInto(load(product.c + at, product.columns - column), rest, product.c, at, column,
                           product.columns - column);
    }
}

// NOLINTEND(misc-definitions-in-headers)
