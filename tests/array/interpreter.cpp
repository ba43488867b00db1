// Carries out array statements for the tests that compare with NumPy. Each line of input is a JSON
// list of a function's name and its arguments, and is answered by one line. An array is passed as
// {"array": number}.

#include <heddle/array.h>

#include <functional>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

namespace xp = heddle::arrays;
using Json = nlohmann::json;
using xp::Array;
using xp::Index;
using xp::Operand;

namespace {

std::map<Index, Array> arrays;

Array& array_in(const Json& json) { return arrays.at(json.at("array")); }

/// An argument, which becomes whatever a parameter needs.
template <class T> T parse(const Json& json) { return json.get<T>(); }
template <> Array parse(const Json& json) { return array_in(json); }
template <> xp::Shape parse(const Json& json) { return json.get<std::vector<Index>>(); }
template <> xp::Site parse(const Json&) { return {}; }

template <> xp::Dtype parse(const Json& json) {
  auto type = xp::bool_;
  while (json != name_of(type))
    type = xp::Dtype(type + 1);
  return type;
}

template <> xp::Scalar parse(const Json& json) {
  const auto real = [](const Json& text) {
    return std::strtod(text.get<std::string>().c_str(), nullptr);
  };
  if (json.is_boolean())
    return json.get<bool>();
  if (json.is_number())
    return json.is_number_unsigned() && json.get<Index>() < 0
               ? xp::Scalar(json.get<std::uint64_t>())
               : json.get<Index>();
  return json.contains("imag") ? xp::Scalar(std::complex(real(json["real"]), real(json["imag"])))
                               : real(json["real"]);
}

template <> Operand parse(const Json& json) {
  return json.contains("array") ? Operand(array_in(json)) : parse<xp::Scalar>(json);
}

template <> xp::Axes parse(const Json& json) {
  return json.is_null()     ? xp::Axes()
         : json.is_number() ? xp::Axes(json.get<int>())
                            : json.get<std::vector<int>>();
}

template <class T> struct Parser {
  static T from(const Json& json) { return parse<T>(json); }
};
template <class T> struct Parser<std::optional<T>> {
  static std::optional<T> from(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(parse<T>(json));
  }
};
template <> struct Parser<xp::AnyDevice> {
  static xp::AnyDevice from(const Json&) { return {}; }
};
template <class T> struct Parser<std::vector<T>> {
  static std::vector<T> from(const Json& json) {
    std::vector<T> items;
    for (const Json& item : json)
      items.push_back(parse<T>(item));
    return items;
  }
};

template <class T> std::optional<T> option(const Json& json, const char* key) {
  return Parser<std::optional<T>>::from(json.value(key, Json()));
}

template <> xp::Along parse(const Json& json) {
  return {parse<xp::Axes>(json.at("axis")), json.value("keepdims", false),
          option<xp::Dtype>(json, "dtype"), json.value("correction", 0.0)};
}
template <> xp::Running parse(const Json& json) {
  return {option<int>(json, "axis"), option<xp::Dtype>(json, "dtype"),
          json.value("include_initial", false)};
}
template <> xp::Differences parse(const Json& json) {
  return {json.at("axis"), json.at("n"), option<Array>(json, "prepend"),
          option<Array>(json, "append")};
}
template <> xp::Order parse(const Json& json) { return {json.at("axis"), json.at("descending")}; }
template <> xp::Spacing parse(const Json& json) {
  return {option<xp::Dtype>(json, "dtype"), {}, json.at("endpoint")};
}
template <> xp::Slice parse(const Json& json) {
  return {option<Index>(json, "start"), option<Index>(json, "stop"),
          option<Index>(json, "step").value_or(1)};
}
template <> xp::Part parse(const Json& json) { return {parse<xp::Slice>(json)}; }

template <> xp::Subscript parse(const Json& json) {
  if (json.is_null())
    return xp::newaxis;
  if (json.is_string())
    return xp::ellipsis;
  if (json.is_number())
    return json.get<Index>();
  return json.contains("array") ? xp::Subscript(array_in(json)) : parse<xp::Slice>(json);
}

Json answer(const Array& array) {
  static Index count = 0;
  arrays[++count] = array;
  return {{"array", count},
          {"dtype", name_of(array.dtype())},
          {"shape", std::vector<Index>(array.shape())}};
}
Json answer(const std::vector<Array>& several) {
  Json list = Json::array();
  for (const Array& array : several)
    list.push_back(answer(array));
  return list;
}
Json answer(const xp::Unique& unique) {
  return answer(std::vector{unique.values, unique.indices, unique.inverse_indices, unique.counts});
}
Json answer(xp::Dtype type) { return name_of(type); }

using Command = std::function<Json(Json&)>;

template <class Result, class... Parameters>
Command command_for(Result (*function)(Parameters...)) {
  return [function](Json& arguments) {
    auto next = [&, position = 0]() mutable -> const Json& { return arguments[++position]; };
    std::tuple<std::decay_t<Parameters>...> values{
        Parser<std::decay_t<Parameters>>::from(next())...};
    if constexpr (std::is_void_v<Result>) {
      std::apply(function, std::move(values));
      return Json();
    } else {
      return answer(std::apply(function, std::move(values)));
    }
  };
}

using Subscripts = std::vector<xp::Subscript>;

Json bytes_of(const Array& array) {
  std::vector<std::uint8_t> bytes(array.size() * itemsize(array.dtype()));
  array.copy_to(reinterpret_cast<std::byte*>(bytes.data()), array.size(), array.dtype());
  return bytes;
}

#define NAMED(name) {#name, command_for(xp::name)}
#define WRITTEN(name, ...) {#name, command_for(+__VA_ARGS__)}

const std::map<std::string, Command> commands{
    {"new",
     [](Json& given) {
       const std::vector<std::uint8_t> bytes = given[1];
       const auto type = parse<xp::Dtype>(given[2]);
       return answer(from_bytes(reinterpret_cast<const std::byte*>(bytes.data()),
                                bytes.size() / itemsize(type), type, parse<xp::Shape>(given[3])));
     }},
    {"bytes", [](Json& given) { return bytes_of(array_in(given[1])); }},
    {"drop", [](Json& given) { return arrays.erase(given[1].at("array")); }},
    {"set",
     [](Json& given) {
       return (array_in(given[1])(Parser<Subscripts>::from(given[2])) = parse<Operand>(given[3]))
           .size();
     }},
    {"increase",
     [](Json& given) {
       return (array_in(given[1])(Parser<Subscripts>::from(given[2])) += parse<Operand>(given[3]))
           .size();
     }},
    WRITTEN(get, [](const Array& x, const Subscripts& subscripts) { return x(subscripts); }),
    WRITTEN(result_type, [](xp::Dtype x, xp::Dtype y) { return result_type(x, y); }),
    WRITTEN(arange, [](xp::Scalar start, xp::Scalar stop,
                       xp::Scalar step) { return arange(start, stop, step); }),
    WRITTEN(tensordot, [](const Array& x, const Array& y, const xp::Axes& x_axes,
                          const xp::Axes& y_axes) { return tensordot(x, y, x_axes, y_axes); }),
    WRITTEN(load, [](const std::string& path, const xp::Part& part) { return load(path, part); }),
    WRITTEN(save, [](const std::string& path, const Array& x) { save(path, x); }),
    WRITTEN(load_text, [](const std::string& path) { return xp::load_text(path); }),
    WRITTEN(save_text, [](const std::string& path, const Array& x) { save_text(path, x); }),
    // clang-format off
    NAMED(abs), NAMED(negative), NAMED(positive), NAMED(sign), NAMED(square), NAMED(reciprocal),
    NAMED(ceil), NAMED(floor), NAMED(round), NAMED(trunc), NAMED(conj), NAMED(real), NAMED(imag),
    NAMED(add), NAMED(subtract), NAMED(multiply), NAMED(divide), NAMED(floor_divide),
    NAMED(remainder), NAMED(pow), NAMED(maximum), NAMED(minimum), NAMED(clip), NAMED(sqrt),
    NAMED(exp), NAMED(expm1), NAMED(log), NAMED(log1p), NAMED(log2), NAMED(log10), NAMED(sin),
    NAMED(cos), NAMED(tan), NAMED(asin), NAMED(acos), NAMED(atan), NAMED(sinh), NAMED(cosh),
    NAMED(tanh), NAMED(asinh), NAMED(acosh), NAMED(atanh), NAMED(atan2), NAMED(copysign),
    NAMED(hypot), NAMED(logaddexp), NAMED(nextafter), NAMED(isfinite), NAMED(isinf), NAMED(isnan),
    NAMED(signbit), NAMED(logical_not), NAMED(equal), NAMED(not_equal), NAMED(less),
    NAMED(less_equal), NAMED(greater), NAMED(greater_equal), NAMED(logical_and), NAMED(logical_or),
    NAMED(logical_xor), NAMED(bitwise_invert), NAMED(bitwise_and), NAMED(bitwise_or),
    NAMED(bitwise_xor), NAMED(bitwise_left_shift), NAMED(bitwise_right_shift), NAMED(where),
    NAMED(astype), NAMED(eval), NAMED(set_fusion), NAMED(full), NAMED(linspace), NAMED(eye),
    NAMED(tril), NAMED(triu), NAMED(meshgrid), NAMED(reshape), NAMED(expand_dims), NAMED(squeeze),
    NAMED(permute_dims), NAMED(moveaxis), NAMED(matrix_transpose), NAMED(flip), NAMED(broadcast_to),
    NAMED(concat), NAMED(stack), NAMED(unstack), NAMED(repeat), NAMED(tile), NAMED(roll),
    NAMED(take), NAMED(take_along_axis), NAMED(sum), NAMED(prod), NAMED(min), NAMED(max),
    NAMED(mean), NAMED(var), NAMED(std), NAMED(all), NAMED(any), NAMED(count_nonzero),
    NAMED(argmin), NAMED(argmax), NAMED(cumulative_sum), NAMED(cumulative_prod), NAMED(diff),
    NAMED(sort), NAMED(argsort), NAMED(searchsorted), NAMED(nonzero), NAMED(isin),
    NAMED(unique_all), NAMED(matmul), NAMED(vecdot),
    // clang-format on
};

} // namespace

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    Json statement = Json::parse(line);
    try {
      std::cout << commands.at(statement[0])(statement) << '\n';
    } catch (const xp::Error& error) {
      std::cout << Json{{"error", error.what()}} << '\n';
    }
  }
}
