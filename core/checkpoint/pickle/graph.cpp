#include "core/checkpoint/pickle/graph.h"

#include "core/base/lists.h"
#include "core/base/unicode.h"
#include "core/checkpoint/pickle/literals.h"
#include "core/checkpoint/pickle/opcode.h"

#include <bit>
#include <map>

namespace cairn {
namespace {

using Kind = PickleNode::Kind;
using U8 = std::uint8_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr int newestProtocol = 5;

/// Protocols before 3 name modules as Python 2 did.
std::string_view modernModule(std::string_view module) {
    return module == "__builtin__" || module == "exceptions" ? "builtins" : module == "copy_reg" ? "copyreg" : module;
}

class Machine {
public:
    explicit Machine(Cursor& cursor) : m_in(cursor) { m_graph.nodes.emplace_back(); }

    PickleGraph run(std::int64_t mostInstructions) && {
        for (std::int64_t steps = 0; steps < mostInstructions; ++steps) {
            const U8 code = m_in.read<U8>();
            m_graph.opcodesUsed.set(code);
            const auto opcode = static_cast<Opcode>(code);
            if (opcode == Opcode::Stop) {
                m_graph.root = pop();
                return std::move(m_graph);
            }
            if (std::optional<Value> literal = readLiteral(opcode))
                push({.leaf = std::move(*literal)});
            else if (!runContainer(opcode) && !runObject(opcode) && !runBookkeeping(opcode))
                fail(concat("the unknown instruction ", int{code}));
        }
        failOverLimit("its pickle has more than ", formatCount(mostInstructions), " instructions");
    }

private:
    [[noreturn]] void fail(std::string_view what) const {
        failDamaged("its pickle has ", what, " before byte ", m_in.position());
    }

    template <typename Length>
    Bytes sized() {
        return m_in.bytes(m_in.read<Length>());
    }

    /// Python 2 had one type for text and for bytes.
    Value textOrBytes(const Bytes& bytes) {
        if (std::string text = validUtf8(bytes.text()); text == bytes.text())
            return text;
        m_graph.hasBinaryString = true;
        return bytes;
    }

    std::optional<Value> readLiteral(Opcode opcode) {
        // clang-format off
        switch (opcode) {
        case Opcode::None: return Value();
        case Opcode::NewTrue: return true;
        case Opcode::NewFalse: return false;
        case Opcode::BinInt: return m_in.read<std::int32_t>();
        case Opcode::BinInt1: return m_in.read<U8>();
        case Opcode::BinInt2: return m_in.read<std::uint16_t>();
        case Opcode::Long: return decimalInteger(m_in.line());
        case Opcode::Long1: return binaryInteger(sized<U8>());
        case Opcode::Long4: return binaryInteger(sized<U32>());
        case Opcode::Float: return decimalFloat(m_in.line());
        case Opcode::BinFloat: return std::bit_cast<double>(__builtin_bswap64(m_in.read<U64>()));
        case Opcode::String: return textOrBytes(Bytes::own(quotedString(m_in.line())));
        case Opcode::ShortBinString: return textOrBytes(sized<U8>());
        case Opcode::BinString: return textOrBytes(sized<U32>());
        case Opcode::Unicode: return escapedUnicode(m_in.line());
        case Opcode::ShortBinUnicode: return validUtf8(sized<U8>().text());
        case Opcode::BinUnicode: return validUtf8(sized<U32>().text());
        case Opcode::BinUnicode8: return validUtf8(sized<U64>().text());
        case Opcode::ShortBinBytes: return sized<U8>();
        case Opcode::BinBytes: return sized<U32>();
        case Opcode::BinBytes8:
        case Opcode::ByteArray8: return sized<U64>();
        case Opcode::Int: {
            const std::string_view digits = m_in.line();
            return digits == "00" || digits == "01" ? Value(digits == "01") : decimalInteger(digits);
        }
        default: return std::nullopt;
        }
        // clang-format on
    }

    bool runContainer(Opcode opcode) {
        // clang-format off
        switch (opcode) {
        case Opcode::EmptyList: push({Kind::List}); break;
        case Opcode::EmptyTuple: push({Kind::Tuple}); break;
        case Opcode::EmptySet: push({Kind::Set}); break;
        case Opcode::EmptyDict: push({Kind::Dict, true}); break;
        case Opcode::List: push({.kind = Kind::List, .items = popToMark()}); break;
        case Opcode::Tuple: push({.kind = Kind::Tuple, .items = popToMark()}); break;
        case Opcode::Tuple1: push({.kind = Kind::Tuple, .items = popLast(1)}); break;
        case Opcode::Tuple2: push({.kind = Kind::Tuple, .items = popLast(2)}); break;
        case Opcode::Tuple3: push({.kind = Kind::Tuple, .items = popLast(3)}); break;
        case Opcode::FrozenSet: push({.kind = Kind::Set, .items = popToMark()}); break;
        case Opcode::Append: fill(Kind::List, popLast(1)); break;
        case Opcode::Appends: fill(Kind::List, popToMark()); break;
        case Opcode::AddItems: fill(Kind::Set, popToMark()); break;
        case Opcode::SetItem: fill(Kind::Dict, popLast(2)); break;
        case Opcode::SetItems: fill(Kind::Dict, popToMark()); break;
        case Opcode::Dict: {
            const std::vector<NodeId> items = popToMark();
            push({Kind::Dict, true});
            fill(Kind::Dict, items);
            break;
        }
        default: return false;
        }
        // clang-format on
        return true;
    }

    bool runObject(Opcode opcode) {
        // clang-format off
        switch (opcode) {
        case Opcode::Global: readGlobal(); break;
        case Opcode::StackGlobal: popGlobal(); break;
        case Opcode::Ext1: pushGlobal("copyreg", concat("extension_", int{m_in.read<U8>()})); break;
        case Opcode::Ext2: pushGlobal("copyreg", concat("extension_", m_in.read<std::uint16_t>())); break;
        case Opcode::Ext4: pushGlobal("copyreg", concat("extension_", m_in.read<U32>())); break;
        case Opcode::Reduce:
        case Opcode::NewObj: call(); break;
        case Opcode::NewObjEx: callWithKeywords(); break;
        case Opcode::Obj: callWith(popToMark()); break;
        case Opcode::Inst: instantiate(); break;
        case Opcode::Build: setState(pop()); break;
        case Opcode::PersId: push({.leaf = validUtf8(m_in.line())}); [[fallthrough]];
        case Opcode::BinPersId: push({.kind = Kind::Persistent, .arguments = pop()}); break;
        case Opcode::NextBuffer: throw Error("Its pickle keeps data outside the file. Save it with torch.save.");
        default: return false;
        }
        // clang-format on
        return true;
    }

    bool runBookkeeping(Opcode opcode) {
        // clang-format off
        switch (opcode) {
        case Opcode::Proto: readProtocol(); break;
        case Opcode::Frame: m_in.skip(sizeof(U64)); break;
        case Opcode::ReadOnlyBuffer: break;
        case Opcode::Mark: m_marks.push_back(m_stack.size()); break;
        case Opcode::PopMark: popToMark(); break;
        case Opcode::Pop: available() == 0 ? popToMark() : popLast(1); break;
        case Opcode::Dup: m_stack.push_back(top()); break;
        case Opcode::Put: remember(decimalInteger(m_in.line()).integer()); break;
        case Opcode::BinPut: remember(m_in.read<U8>()); break;
        case Opcode::LongBinPut: remember(m_in.read<U32>()); break;
        case Opcode::Memoize: remember(std::ssize(m_memo)); break;
        case Opcode::Get: recall(decimalInteger(m_in.line()).integer()); break;
        case Opcode::BinGet: recall(m_in.read<U8>()); break;
        case Opcode::LongBinGet: recall(m_in.read<U32>()); break;
        default: return false;
        }
        // clang-format on
        return true;
    }

    void readProtocol() {
        m_graph.protocol = m_in.read<U8>();
        if (m_graph.protocol > newestProtocol)
            throw Error("It uses pickle protocol ", m_graph.protocol, ", and Cairn knows those up to ", newestProtocol,
                        ". Save it again with pickle_protocol=2.");
    }

    void push(PickleNode node) {
        m_stack.push_back(static_cast<NodeId>(m_graph.nodes.size()));
        m_graph.nodes.push_back(std::move(node));
    }

    std::size_t available() const { return m_stack.size() - (m_marks.empty() ? 0 : m_marks.back()); }

    void need(std::size_t count) const {
        if (available() < count)
            fail("an instruction with too few values");
    }

    NodeId top() const {
        need(1);
        return m_stack.back();
    }

    NodeId pop() {
        const NodeId id = top();
        m_stack.pop_back();
        return id;
    }

    std::vector<NodeId> popLast(std::size_t count) {
        need(count);
        std::vector<NodeId> ids(m_stack.end() - static_cast<std::ptrdiff_t>(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return ids;
    }

    std::vector<NodeId> popToMark() {
        if (m_marks.empty())
            fail("a group that ends without starting");
        std::vector<NodeId> ids = popLast(available());
        m_marks.pop_back();
        return ids;
    }

    void remember(std::int64_t key) { m_memo.insert_or_assign(m_memo.end(), key, top()); }

    void recall(std::int64_t key) {
        const auto found = m_memo.find(key);
        if (found == m_memo.end())
            fail("a reference to nothing");
        m_stack.push_back(found->second);
    }

    void fill(Kind kind, const std::vector<NodeId>& items) {
        PickleNode& node = m_graph.nodes[top()];
        const bool keyed = kind == Kind::Dict;
        const bool fits = node.kind == kind || (node.kind == Kind::Call && (node.items.empty() || node.keyed == keyed));
        if (!fits || (keyed && items.size() % 2 != 0))
            fail("items for something that cannot hold them");
        node.keyed = keyed;
        extend(node.items, items);
    }

    void setState(NodeId state) {
        PickleNode& node = m_graph.nodes[top()];
        if (node.kind != Kind::Call)
            fail("a state for something that is not an object");
        node.state = state;
    }

    void pushGlobal(std::string_view module, std::string_view name) {
        if (module.size() + name.size() > limits::className)
            failOverLimit("it has a class name of more than ", formatCount(limits::className), " bytes");
        push({.kind = Kind::Global, .leaf = validUtf8(std::string(modernModule(module)).append(".").append(name))});
    }

    void readGlobal() {
        const std::string_view module = m_in.line();
        pushGlobal(module, m_in.line());
    }

    void popGlobal() {
        const auto* name = m_graph.nodes[pop()].leaf.getIf<std::string>();
        const auto* module = m_graph.nodes[pop()].leaf.getIf<std::string>();
        if (!name || !module)
            fail("a class whose name is not text");
        pushGlobal(*module, *name);
    }

    void call() {
        const NodeId arguments = pop();
        if (m_graph.nodes[arguments].kind != Kind::Tuple)
            fail("a call whose arguments are not a tuple");
        push({.kind = Kind::Call, .callee = pop(), .arguments = arguments});
    }

    void callWith(const std::vector<NodeId>& calleeAndArguments) {
        if (calleeAndArguments.empty())
            fail("a call of nothing");
        m_stack.push_back(calleeAndArguments.front());
        push({.kind = Kind::Tuple, .items = {calleeAndArguments.begin() + 1, calleeAndArguments.end()}});
        call();
    }

    /// Shown as Class(positional arguments, keywords).
    void callWithKeywords() { callWith(popLast(3)); }

    void instantiate() {
        std::vector<NodeId> parts = popToMark();
        readGlobal();
        parts.insert(parts.begin(), pop());
        callWith(parts);
    }

    Cursor& m_in;
    PickleGraph m_graph;
    std::vector<NodeId> m_stack;
    std::vector<std::size_t> m_marks;
    /// Ordered, because the file chooses the keys and could make them all collide in a hash table.
    std::map<std::int64_t, NodeId> m_memo;
};

} // namespace

PickleGraph readPickle(Cursor& cursor, std::int64_t mostInstructions) {
    return Machine(cursor).run(mostInstructions);
}

} // namespace cairn
