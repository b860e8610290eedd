import { Alert, Button, Form, Input, Layout, Modal, Table, Tag, Typography } from 'antd';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

function App() {
  const [products, setProducts] = useState();
  const [chosen, setChosen] = useState(null);
  const [receipt, setReceipt] = useState('');
  const [form] = Form.useForm();
  useEffect(() => { fetch('/api/products').then((r) => r.json()).then(setProducts); }, []);
  async function order({ customer }) {
    const response = await fetch('/api/orders', { method: 'POST', body: JSON.stringify({ id: chosen.id, customer }) });
    setReceipt((await response.json()).message);
    setChosen(null);
  }
  const columns = [
    { title: 'Name', dataIndex: 'name' },
    { title: 'Town', dataIndex: 'town', render: (town) => <Tag color="blue">{town}</Tag> },
    { title: 'Price', dataIndex: 'price', sorter: (a, b) => a.price - b.price },
    { title: 'Action', render: (_, p) => <Button type="link" onClick={() => setChosen(p)}>Order</Button> },
  ];
  return (
    <Layout>
      <Layout.Content style={{ padding: 24 }}>
        <Typography.Title level={2}>Hardware Shop</Typography.Title>
        {receipt && <Alert type="success" title={receipt} showIcon />}
        <Table rowKey="id" columns={columns} dataSource={products} loading={!products} showSorterTooltip={false}
          pagination={{ pageSize: 5, showTotal: (total, [from, to]) => `${from}-${to} of ${total} products` }} />
        <Modal title="New order" open={!!chosen} onOk={form.submit} onCancel={() => setChosen(null)}>
          <Form form={form} onFinish={order}>
            <Form.Item name="customer" label="Customer" rules={[{ required: true }]}><Input /></Form.Item>
          </Form>
        </Modal>
      </Layout.Content>
    </Layout>
  );
}

createRoot(document.getElementById('root')).render(<App />);
