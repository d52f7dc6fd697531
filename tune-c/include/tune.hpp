// tune's data files for C++17. docs/c.md is the manual. Nothing here throws, except where memory runs out.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tune.h"

namespace tune {

namespace detail {

// Holds the nested lists of a description until tune_load has copied them.
using lists = std::deque<std::vector<tune_field>>;

struct no_fields {};

template <class T> struct is_array : std::is_array<T> {};
template <class T, std::size_t Count> struct is_array<std::array<T, Count>> : std::true_type {};

// tune.h declares its callbacks with C linkage, and an exception must not reach them.
extern "C" inline const char *tune_get_std_string(const void *member, std::size_t *length) noexcept {
    const auto &text = *static_cast<const std::string *>(member);
    *length = text.size();
    return text.data();
}

extern "C" inline void tune_set_std_string(void *member, const char *text, std::size_t length) noexcept {
    static_cast<std::string *>(member)->assign(text, length);
}

template <class T, class Fields> std::vector<tune_field> describe_all(T &object, const Fields &fields, lists &kept) {
    std::vector<tune_field> described;
    for (const auto &field : fields) {
        described.push_back(field.describe(object, kept));
    }
    return described;
}

// All but the name and the offset.
template <class T, class Fields> tune_field describe(T &value, const Fields &fields, lists &kept) {
    static_assert(!std::is_const_v<T>, "tune cannot write to a const member");
    tune_field field{"", 0, sizeof(T), 0, nullptr, 0, nullptr, nullptr};
    const auto nest = [&](std::uint32_t kind, std::vector<tune_field> inner) {
        kept.push_back(std::move(inner));
        field.kind = kind;
        field.fields = kept.back().data();
        field.field_count = kept.back().size();
    };
    if constexpr (std::is_same_v<T, bool>) {
        field.kind = TUNE_BOOL;
    } else if constexpr (std::is_integral_v<T>) {
        field.kind = std::is_signed_v<T> ? TUNE_INT : TUNE_UINT;
    } else if constexpr (std::is_enum_v<T>) {
        field.kind = std::is_signed_v<std::underlying_type_t<T>> ? TUNE_INT : TUNE_UINT;
    } else if constexpr (std::is_floating_point_v<T>) {
        field.kind = TUNE_FLOAT;
    } else if constexpr (std::is_same_v<T, const char *>) {
        field.kind = TUNE_STRING;
    } else if constexpr (std::is_same_v<T, std::string>) {
        field.kind = TUNE_TEXT;
        field.get_text = tune_get_std_string;
        field.set_text = tune_set_std_string;
    } else if constexpr (is_array<T>::value) {
        if constexpr (std::is_same_v<decltype(value[0]), char &>) {
            field.kind = TUNE_CHARS;
        } else {
            nest(TUNE_ARRAY, {describe(value[0], fields, kept)});
        }
    } else {
        static_assert(!std::is_same_v<Fields, no_fields>,
                      "a member must be a bool, a number, an enum, a string, a fixed array, or a struct whose fields are given");
        nest(TUNE_STRUCT, describe_all(value, fields, kept));
    }
    static_cast<void>(nest);
    return field;
}

template <class Owner, class T, class Fields> struct member {
    std::string name;
    T Owner::*pointer;
    Fields fields;
};

} // namespace detail

// One member of T, or of a base of T.
template <class T> class field_of {
  public:
    template <class Owner, class Member, class Fields> field_of(detail::member<Owner, Member, Fields> member) {
        describe = [member = std::move(member)](T &object, detail::lists &kept) {
            Member &value = object.*member.pointer;
            tune_field field = detail::describe(value, member.fields, kept);
            field.name = member.name.c_str();
            field.offset = static_cast<std::size_t>(reinterpret_cast<const char *>(std::addressof(value)) -
                                                    reinterpret_cast<const char *>(std::addressof(object)));
            return field;
        };
    }

    std::function<tune_field(T &, detail::lists &)> describe;
};

// The description of a struct.
template <class T> using fields = std::vector<field_of<T>>;

// A bool, a number, an enum as its number, a string, or a fixed array of those.
template <class Owner, class T> auto field(std::string name, T Owner::*pointer) {
    return detail::member<Owner, T, detail::no_fields>{std::move(name), pointer, {}};
}

// A struct, or a fixed array of structs.
template <class Owner, class T, class Inner> auto field(std::string name, T Owner::*pointer, fields<Inner> inner) {
    return detail::member<Owner, T, fields<Inner>>{std::move(name), pointer, std::move(inner)};
}

// While it lives, its object follows a file. It is false if the load failed.
class [[nodiscard]] handle {
  public:
    handle() = default;
    explicit handle(tune_handle raw) noexcept : raw_(raw) {}
    handle(handle &&other) noexcept : raw_(std::exchange(other.raw_, 0)) {}
    ~handle() { tune_release(raw_); }

    handle &operator=(handle &&other) noexcept {
        tune_release(std::exchange(raw_, std::exchange(other.raw_, 0)));
        return *this;
    }

    explicit operator bool() const noexcept { return raw_ != 0; }

  private:
    tune_handle raw_ = 0;
};

// Merges a file's fields into an object, which must stay where it is for as long as the handle lives.
template <class T> handle load(const std::string &path, const fields<T> &fields, T &object) {
    detail::lists kept;
    const std::vector<tune_field> described = detail::describe_all(object, fields, kept);
    return handle(tune_load(path.c_str(), described.data(), described.size(), std::addressof(object), sizeof(T)));
}

inline std::string error() { return tune_error(); }
inline bool frame() { return tune_frame(); }
inline bool sync() { return tune_sync(); }
inline bool was_reloaded(const std::string &path) { return tune_was_reloaded(path.c_str()); }
inline bool watch_file(const std::string &path) { return tune_watch_file(path.c_str()); }

inline std::vector<std::string> reloaded_files() {
    std::vector<std::string> paths;
    while (const char *path = tune_reloaded_file(paths.size())) {
        paths.emplace_back(path);
    }
    return paths;
}

} // namespace tune
