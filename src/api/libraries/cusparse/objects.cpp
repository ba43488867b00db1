#include "api/libraries/cusparse/objects.h"

namespace heddle::libraries::cusparse {

Call::Call(cusparseHandle_t handle) {
  if (!Tracked<cusparseContext>::find(handle))
    throw Ending{CUSPARSE_STATUS_NOT_INITIALIZED};
  options = handle->options();
  has_numbers_on_device = handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE;
}

Sparse Call::checked(const Sparse& matrix) const {
  using enum Sparse::Compressed;
  const auto check = [&](const Indices& list, bool has_starts, Index lines, std::string_view name) {
    if (matrix.entries != 0 || list.start)
      checked(Matrix::vector(list.type, list.start, has_starts ? lines + 1 : matrix.entries), name);
  };
  check(matrix.row_list, matrix.compressed == Rows, matrix.rows, "the sparse matrix's rows");
  check(matrix.column_list, matrix.compressed == Columns, matrix.columns,
        "the sparse matrix's columns");
  checked(Matrix::vector(matrix.type, matrix.values, matrix.entries), "the sparse matrix's values");
  return matrix;
}

Sparse sparse_in(Data values, Index rows, Index columns, Index entries,
                 Sparse::Compressed compressed, Indices row_list, Indices column_list) {
  require(rows >= 0 && columns >= 0 && entries >= 0, "a matrix cannot be {} by {} with {} entries",
          rows, columns, entries);
  return {
      values.type, rows,     columns,     entries,
      compressed,  row_list, column_list, Matrix::vector(values.type, values.start, entries).start};
}

Indices indices_in(const void* start, cusparseIndexType_t type, cusparseIndexBase_t base) {
  if (type != CUSPARSE_INDEX_32I && type != CUSPARSE_INDEX_64I)
    lack("this type of index");
  return {type == CUSPARSE_INDEX_64I ? int64 : int32,
          static_cast<std::byte*>(const_cast<void*>(start)),
          static_cast<int>(choice(base, CUSPARSE_INDEX_BASE_ONE, "index base"))};
}

namespace {

using enum Sparse::Compressed;

constexpr Version version{CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH,
                          CUSPARSE_VERSION};

template <class Descriptor> void describe(Descriptor** handle, const auto& matrix) {
  std::remove_const_t<Descriptor>* made = nullptr;
  deliver(handle, nullptr);
  create(&made);
  made->matrix = matrix;
  *handle = made;
}

template <Sparse::Compressed compressed>
void create_compressed(auto* handle, Index rows, Index columns, Index entries, const void* starts,
                       const void* indices, const void* values, cusparseIndexType_t start_type,
                       cusparseIndexType_t index_type, cusparseIndexBase_t base,
                       cudaDataType type) {
  Indices first = indices_in(starts, start_type, base);
  Indices second = indices_in(indices, index_type, base);
  if (compressed == Columns)
    std::swap(first, second);
  describe(handle,
           sparse_in({dtype_of(type), values}, rows, columns, entries, compressed, first, second));
}

void create_coordinates(auto* handle, Index rows, Index columns, Index entries,
                        const void* row_list, const void* column_list, const void* values,
                        cusparseIndexType_t index_type, cusparseIndexBase_t base,
                        cudaDataType type) {
  create_compressed<Neither>(handle, rows, columns, entries, row_list, column_list, values,
                             index_type, index_type, base, type);
}

void create_sparse_vector(auto* handle, Index size, Index entries, const void* indices,
                          const void* values, cusparseIndexType_t index_type,
                          cusparseIndexBase_t base, cudaDataType type) {
  require(entries <= size, "a vector of {} cannot have {} entries", size, entries);
  // With only one column, its list is never read.
  create_coordinates(handle, size, 1, entries, indices, indices, values, index_type, base, type);
}

void create_dense(auto* handle, Index rows, Index columns, Index pitch, const void* values,
                  cudaDataType type, cusparseOrder_t order) {
  require(order == CUSPARSE_ORDER_COL || order == CUSPARSE_ORDER_ROW, "there is no order {}",
          static_cast<int>(order));
  const Data data{dtype_of(type), values};
  describe(handle, order == CUSPARSE_ORDER_COL
                       ? matrix_in(data, "values", rows, columns, pitch)
                       : matrix_in(data, "values", columns, rows, pitch).transposed());
}

void create_dense_vector(auto* handle, Index size, const void* values, cudaDataType type) {
  create_dense(handle, size, 1, std::max<Index>(size, 1), values, type, CUSPARSE_ORDER_COL);
}

void get_size(cusparseConstSpMatDescr_t handle, Index* rows, Index* columns, Index* entries) {
  const Sparse& matrix = live(handle).matrix;
  deliver(rows, matrix.rows);
  deliver(columns, matrix.columns);
  deliver(entries, matrix.entries);
}

void get_format(cusparseConstSpMatDescr_t handle, cusparseFormat_t* format) {
  const Sparse::Compressed compressed = live(handle).matrix.compressed;
  deliver(format, compressed == Rows      ? CUSPARSE_FORMAT_CSR
                  : compressed == Columns ? CUSPARSE_FORMAT_CSC
                                          : CUSPARSE_FORMAT_COO);
}

void set_attribute(cusparseSpMatDescr_t handle, cusparseSpMatAttribute_t which, const void* value,
                   std::size_t bytes) {
  require(value && bytes == sizeof(int), "an attribute has {} bytes", sizeof(int));
  if (choice(which, CUSPARSE_SPMAT_DIAG_TYPE, "attribute") == CUSPARSE_SPMAT_DIAG_TYPE)
    live(handle).diagonal = choice(*static_cast<const cusparseDiagType_t*>(value),
                                   CUSPARSE_DIAG_TYPE_UNIT, "kind of diagonal");
  else
    live(handle).fill_mode = choice(*static_cast<const cusparseFillMode_t*>(value),
                                    CUSPARSE_FILL_MODE_UPPER, "fill mode");
}

void set_entries(cusparseSpMatDescr_t handle, void* values) {
  live(handle).matrix.values = static_cast<std::byte*>(values);
}
void set_elements(auto* handle, void* values) {
  live(handle).matrix.start = static_cast<std::byte*>(values);
}

template <Sparse::Compressed compressed>
void set_pointers(cusparseSpMatDescr_t handle, void* first, void* second, void* values) {
  Sparse& matrix = live(handle).matrix;
  require(matrix.compressed == compressed, "the matrix has another format");
  matrix.row_list.start = static_cast<std::byte*>(compressed == Columns ? second : first);
  matrix.column_list.start = static_cast<std::byte*>(compressed == Columns ? first : second);
  set_entries(handle, values);
}

template <auto member, auto last> void set_choice(auto* handle, decltype(last) value) {
  live(handle).*member = choice(value, last, "choice");
}
void get_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  deliver(mode, live(handle).pointer_mode);
}

constexpr auto set_pointer_mode =
    set_choice<&cusparseContext::pointer_mode, CUSPARSE_POINTER_MODE_DEVICE, cusparseContext>;
constexpr auto set_type =
    set_choice<&cusparseMatDescr::type, CUSPARSE_MATRIX_TYPE_TRIANGULAR, cusparseMatDescr>;
constexpr auto set_base =
    set_choice<&cusparseMatDescr::base, CUSPARSE_INDEX_BASE_ONE, cusparseMatDescr>;
constexpr auto set_fill_mode =
    set_choice<&cusparseMatDescr::fill_mode, CUSPARSE_FILL_MODE_UPPER, cusparseMatDescr>;
constexpr auto set_diagonal =
    set_choice<&cusparseMatDescr::diagonal, CUSPARSE_DIAG_TYPE_UNIT, cusparseMatDescr>;

} // namespace

HEDDLE_ENTRY(cusparseGetProperty, version.get)
HEDDLE_ENTRY(cusparseGetVersion, version.get_number)
HEDDLE_ENTRY(cusparseCreate, create)
HEDDLE_ENTRY(cusparseDestroy, destroy)
HEDDLE_ENTRY(cusparseSetStream, set_stream)
HEDDLE_ENTRY(cusparseGetStream, get_stream)
HEDDLE_ENTRY(cusparseSetPointerMode, set_pointer_mode)
HEDDLE_ENTRY(cusparseGetPointerMode, get_pointer_mode)

#define HEDDLE_CREATOR(name, body)                                                                 \
  HEDDLE_ENTRY(cusparseCreate##name, body)                                                         \
  HEDDLE_ENTRY(cusparseCreateConst##name, body)
HEDDLE_CREATOR(Csr, create_compressed<Rows>)
HEDDLE_CREATOR(Csc, create_compressed<Columns>)
HEDDLE_CREATOR(Coo, create_coordinates)
HEDDLE_CREATOR(SpVec, create_sparse_vector)
HEDDLE_CREATOR(DnMat, create_dense)
HEDDLE_CREATOR(DnVec, create_dense_vector)

HEDDLE_ENTRY(cusparseDestroySpMat, destroy)
HEDDLE_ENTRY(cusparseDestroySpVec, destroy)
HEDDLE_ENTRY(cusparseDestroyDnMat, destroy)
HEDDLE_ENTRY(cusparseDestroyDnVec, destroy)
HEDDLE_ENTRY(cusparseSpMatGetSize, get_size)
HEDDLE_ENTRY(cusparseSpMatGetFormat, get_format)
HEDDLE_ENTRY(cusparseSpMatSetAttribute, set_attribute)
HEDDLE_ENTRY(cusparseCsrSetPointers, set_pointers<Rows>)
HEDDLE_ENTRY(cusparseCscSetPointers, set_pointers<Columns>)
HEDDLE_ENTRY(cusparseCooSetPointers, set_pointers<Neither>)
HEDDLE_ENTRY(cusparseSpMatSetValues, set_entries)
HEDDLE_ENTRY(cusparseDnMatSetValues, set_elements)
HEDDLE_ENTRY(cusparseDnVecSetValues, set_elements)

HEDDLE_ENTRY(cusparseCreateMatDescr, create)
HEDDLE_ENTRY(cusparseDestroyMatDescr, destroy)
HEDDLE_ENTRY(cusparseSetMatType, set_type)
HEDDLE_ENTRY(cusparseSetMatIndexBase, set_base)
HEDDLE_ENTRY(cusparseSetMatFillMode, set_fill_mode)
HEDDLE_ENTRY(cusparseSetMatDiagType, set_diagonal)

} // namespace heddle::libraries::cusparse

cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t matrix) { return matrix->type; }
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t matrix) { return matrix->base; }
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t matrix) { return matrix->fill_mode; }
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t matrix) { return matrix->diagonal; }

const char* cusparseGetErrorName(cusparseStatus_t status) {
  switch (status) { HEDDLE_FOR_EACH_CUSPARSE_STATUS(HEDDLE_NAME_OF_STATUS) }
  return "an unknown status";
}

const char* cusparseGetErrorString(cusparseStatus_t status) { return cusparseGetErrorName(status); }
